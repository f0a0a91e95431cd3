import { toCallbackStore } from "../src/compat.ts";
import { snapshot } from "../src/snapshot.ts";
import { createStore } from "../src/store.ts";
import { disk, outcome } from "./disk.ts";

export function snap(data, faults, prefix) {
  return outcome(() => snapshot(createStore(disk(data, faults)), prefix));
}

/** What each call's callback is given. */
export async function oldStyle(data, faults, calls) {
  const store = toCallbackStore(createStore(disk(data, faults)));
  const results = [];
  for (const [name, ...args] of calls) {
    const [error, value] = await new Promise((resolve) => store[name](...args, (...given) => resolve(given)));
    results.push(error === null ? value : `fails ${error?.code ?? error?.name}`);
  }
  return results;
}
