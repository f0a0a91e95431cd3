/** A driver over `data` that answers later. `faults` gives, for "write a" say, the codes of its next failures. */
export function disk(data: Record<string, string>, faults: Record<string, string[]> = {}) {
  const load = { now: 0, peak: 0 };
  const act = (what: string, cb, work: () => unknown, key?: string) => {
    load.peak = Math.max(load.peak, ++load.now);
    setTimeout(() => {
      load.now--;
      const code = faults[what]?.shift() ?? (key !== undefined && !(key in data) ? "ENOKEY" : undefined);
      if (code) cb(Object.assign(new Error(code), { code }));
      else cb(null, work());
    }, 0);
  };
  return {
    load,
    read: (key, cb) => act(`read ${key}`, cb, () => data[key], key),
    write: (key, text, cb) => act(`write ${key}`, cb, () => void (data[key] = text)),
    erase: (key, cb) => act(`erase ${key}`, cb, () => void delete data[key], key),
    keys: (cb) => act("keys", cb, () => Object.keys(data)),
  };
}

/** What a call resolves with, or how else it ends. */
export async function outcome(call: () => Promise<unknown>) {
  let result;
  try {
    result = call();
  } catch {
    return "threw directly";
  }
  if (typeof result?.then !== "function") return "not a promise";
  return await result.then((value) => value, (error) => `rejects ${error.code ?? error.name}`);
}
