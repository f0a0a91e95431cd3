import type { Driver, DriverError } from "./driver.ts";
import { fromCallback } from "./promises.ts";

export type Store = ReturnType<typeof createStore>;

function normalise(key: string): string {
  const name = key.trim().toLowerCase();
  if (name === "") throw new TypeError("The key is blank");
  return name;
}

export function createStore(driver: Driver) {
  const tails = new Map<string, Promise<unknown>>();

  async function get(key: string): Promise<unknown> {
    const name = normalise(key);
    try {
      return JSON.parse(await fromCallback<string>((cb) => driver.read(name, cb)));
    } catch (error) {
      if (error instanceof SyntaxError || (error as DriverError).code === "ENOKEY") return null;
      throw error;
    }
  }

  async function put(key: string, value: unknown): Promise<number> {
    const name = normalise(key);
    if (value === undefined) return remove(name).then(() => 0);
    const text = JSON.stringify(value);
    for (let tries = 1;; tries++) {
      try {
        await fromCallback<void>((cb) => driver.write(name, text, cb));
        return text.length;
      } catch (error) {
        if ((error as DriverError).code !== "EBUSY" || tries === 3) throw error;
      }
    }
  }

  async function remove(key: string): Promise<boolean> {
    const name = normalise(key);
    try {
      await fromCallback<void>((cb) => driver.erase(name, cb));
      return true;
    } catch (error) {
      if ((error as DriverError).code === "ENOKEY") return false;
      throw error;
    }
  }

  async function list(prefix: string): Promise<string[]> {
    const start = prefix.toLowerCase();
    const names = await fromCallback<string[]>((cb) => driver.keys(cb));
    return names.filter((name) => name.startsWith(start) && (start.startsWith("_") || !name.startsWith("_"))).sort();
  }

  async function update(key: string, change: (value: unknown) => unknown): Promise<unknown> {
    const name = normalise(key);
    const run = async () => {
      const before = await get(name);
      await put(name, await change(before));
      return before;
    };
    const result = (tails.get(name) ?? Promise.resolve()).then(run, run);
    tails.set(name, result);
    try {
      return await result;
    } finally {
      if (tails.get(name) === result) tails.delete(name);
    }
  }

  return { get, put, remove, list, update };
}
