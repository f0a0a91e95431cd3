import type { Callback } from "./driver.ts";
import type { Store } from "./store.ts";

function deliver<T>(result: Promise<T>, replyTo: Callback<T>): void {
  result.then((value) => replyTo(null, value), (error) => replyTo(error));
}

export function toCallbackStore(store: Store) {
  return {
    get: (key: string, replyTo: Callback<unknown>) => deliver(store.get(key), replyTo),
    put: (key: string, value: unknown, replyTo: Callback<number>) => deliver(store.put(key, value), replyTo),
    remove: (key: string, replyTo: Callback<boolean>) => deliver(store.remove(key), replyTo),
  };
}
