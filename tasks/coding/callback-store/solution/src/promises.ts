import type { Callback } from "./driver.ts";

export function fromCallback<T>(start: (cb: Callback<T>) => void): Promise<T> {
  return new Promise((resolve, reject) => {
    start((error, value) => error === null || error === undefined ? resolve(value as T) : reject(error));
  });
}
