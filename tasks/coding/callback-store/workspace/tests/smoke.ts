import { createStore } from "../src/store.ts";

/** Stores a value and reads it back. Works once the store returns promises. */
export async function roundTrip(value: unknown): Promise<unknown> {
  const texts = new Map<string, string>();
  const store = createStore({
    read: (key, cb) => cb(null, texts.get(key)),
    write: (key, text, cb) => (texts.set(key, text), cb(null)),
    erase: (key, cb) => (texts.delete(key), cb(null)),
    keys: (cb) => cb(null, [...texts.keys()]),
  });
  await store.put("a", value);
  return await store.get("a");
}
