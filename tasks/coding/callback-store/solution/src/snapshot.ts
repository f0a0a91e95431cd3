import type { Store } from "./store.ts";

export async function snapshot(store: Store, prefix: string): Promise<Record<string, unknown>> {
  const entries: [string, unknown][] = [];
  for (const key of await store.list(prefix)) entries.push([key, await store.get(key)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== null));
}
