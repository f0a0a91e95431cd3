import type { Callback, Driver } from "./driver.ts";

export type Store = ReturnType<typeof createStore>;

function normalise(key: string): string {
  const name = key.trim().toLowerCase();
  if (name === "") throw new TypeError("The key is blank");
  return name;
}

export function createStore(driver: Driver) {
  const waiting = new Map<string, (() => void)[]>();

  function get(key: string, cb: Callback<unknown>): void {
    const name = normalise(key);
    driver.read(name, (error, text) => {
      if (error) return error.code === "ENOKEY" ? cb(null, null) : cb(error);
      let value;
      try {
        value = JSON.parse(text!);
      } catch {
        return driver.erase(name, () => cb(null, null));
      }
      cb(null, value);
    });
  }

  function put(key: string, value: unknown, cb: Callback<number>): void {
    const name = normalise(key);
    if (value === undefined) return remove(name, (error) => error ? cb(error) : cb(null, 0));
    const text = JSON.stringify(value);
    const finish: Callback<void> = (error) => error ? cb(error) : cb(null, text.length);
    driver.write(name, text, (error) => error?.code === "EBUSY" ? driver.write(name, text, finish) : finish(error));
  }

  function remove(key: string, cb: Callback<boolean>): void {
    driver.erase(normalise(key), (error) => {
      if (error && error.code !== "ENOKEY") return cb(error);
      cb(null, !error);
    });
  }

  function list(prefix: string, cb: Callback<string[]>): void {
    driver.keys((error, names) => {
      if (error) return cb(error);
      cb(null, names!.filter((name) => name.startsWith(prefix) && !name.startsWith("_")).sort());
    });
  }

  function update(key: string, change: (value: unknown) => unknown, cb: Callback<unknown>): void {
    const name = normalise(key);
    const finish: Callback<unknown> = (error, value) => {
      const next = waiting.get(name)!.shift();
      if (next) next();
      else waiting.delete(name);
      cb(error, value);
    };
    const run = () =>
      get(name, (error, before) => {
        if (error) return finish(error);
        put(name, change(before), (error) => error ? finish(error) : finish(null, before));
      });
    if (waiting.has(name)) return void waiting.get(name)!.push(run);
    waiting.set(name, []);
    run();
  }

  return { get, put, remove, list, update };
}
