import * as carts from "../src/carts.ts";
import { fromCallback } from "../src/promises.ts";
import * as sessions from "../src/sessions.ts";
import { createStore } from "../src/store.ts";
import { disk, outcome } from "./disk.ts";

export function helper() {
  return Promise.all([
    (cb) => cb(undefined, 0),
    (cb) => setTimeout(() => (cb(null, 1), cb(new Error("late"))), 0),
    (cb) => cb(new RangeError("no"), 2),
    () => {
      throw new TypeError("no");
    },
  ].map((start) => outcome(() => fromCallback(start))));
}

/** Makes each call in turn: a method of the store, or a function that takes the store. */
export async function run(data, faults, calls) {
  const store = createStore(disk(data, faults));
  const callers = { ...carts, ...sessions };
  const results = [];
  for (const [name, ...args] of calls) {
    results.push(await outcome(() => name in callers ? callers[name](store, ...args) : store[name](...args)));
  }
  return { results, data };
}

export async function updatesTogether() {
  const data = { n: "1" };
  const store = createStore(disk(data));
  const changes = [async (n) => n + 1, () => Promise.reject(new RangeError("no")), (n) => n * 10];
  return { results: await Promise.all(changes.map((change) => outcome(() => store.update("n", change)))), data };
}

export async function readsAtOnce() {
  const driver = disk({});
  await carts.loadCarts(createStore(driver), ["a", "b", "c"]);
  return driver.load.peak;
}
