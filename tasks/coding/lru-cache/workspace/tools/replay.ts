import { Cache } from "../src/cache.ts";

/** Replays lines of an access log, such as "set a" or "get a", and gives the keys that are left. */
export function replay(log: string[]): string[] {
  const cache = new Cache({ maxBytes: 10_000 });
  for (const line of log) {
    const [call, key] = line.split(" ");
    if (call === "set") cache.set(key, "value");
    else cache[call as "get" | "has" | "peek" | "delete"](key);
  }
  return cache.keys();
}
