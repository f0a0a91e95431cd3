/**
 * JavaScript that runs inside QuickJS, which has the language but no platform. It is as confined as the model's code:
 * its only way out is `host`, whose operations are in interpreter.ts.
 */

/** Gives the globals, and returns the function that runs one piece of work. Kept short: it is compiled for each case. */
export const PRELUDE = `(host) => {
  const { stringify, parse } = JSON;
  const ask = globalThis.__ask = (...args) => parse(host(stringify(args)));
  let extras;
  for (const name of ["console", "structuredClone", "setTimeout", "clearTimeout", "TextEncoder", "TextDecoder",
    "process", "performance", "require", "Deno"]) {
    const set = (value) => Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
    const get = () => (extras ??= (0, eval)(ask("extras")))[name];
    Object.defineProperty(globalThis, name, { get, set, configurable: true });
  }
  let seed = 1;
  Math.random = () => (seed = seed * 48271 % 2147483647) / 2147483647;
  const now = () => 1767225600000;
  globalThis.Date = new Proxy(Date, {
    construct: (real, args, target) => Reflect.construct(real, args.length ? args : [now()], target),
    apply: (real) => new real(now()).toString(),
  });
  Date.now = now;
  function plain(key, value) {
    const raw = this[key];
    if (raw instanceof Date) return { $: "Date", value };
    if (raw instanceof Map || raw instanceof Set) return { $: raw.constructor.name, value: [...raw] };
    if (typeof raw === "bigint") return { $: raw + "n" };
    if (typeof raw === "function" || typeof raw === "symbol") return { $: typeof raw };
    if (typeof raw === "number" && !isFinite(raw)) return { $: String(raw) };
    if (raw === undefined && (key === "" || Array.isArray(this))) return { $: "undefined" };
    return raw;
  }
  const describe = (error) => error instanceof Error ? error + "\\n" + (error.stack ?? "") : String(error);
  const run = async (work) => {
    const module = await import("/" + work.path);
    if (work.kind === "script") return { end: "returned", json: "null" };
    const target = module[work.name];
    if (typeof target !== "function") return { end: "crashed", message: work.path + " exports no function " + work.name };
    let value;
    try {
      value = await target(...work.args);
    } catch (error) {
      if (error instanceof InternalError || error === null) throw error;
      const names = [String(error?.name)];
      for (let type = Object(error); (type = Object.getPrototypeOf(type));) names.push(type.constructor?.name);
      return { end: "threw", names, message: describe(error) };
    }
    return { end: "returned", json: stringify(value, plain) };
  };
  return (work) => run(parse(work)).catch((error) => ({ end: "crashed", message: describe(error) }))
    .then((ending) => ask("end", ending));
}`;

/** The small part of Node and Deno that models reach for. Compiled on first use. */
export const EXTRAS = `(() => {
  const show = (value, seen = []) => {
    if (typeof value === "string") return seen.length ? JSON.stringify(value) : value;
    if (typeof value === "function") return "[Function " + value.name + "]";
    if (typeof value !== "object" || value === null || value instanceof Error || value instanceof RegExp) return String(value);
    if (value instanceof Date) return String(value.toJSON());
    if (seen.includes(value)) return "[Circular]";
    const inner = (item) => show(item, [...seen, value]);
    if (Array.isArray(value)) return "[" + value.map(inner).join(", ") + "]";
    if (value instanceof Map || value instanceof Set) return value.constructor.name + " " + inner([...value]);
    return "{" + Object.entries(value).map(([key, item]) => key + ": " + inner(item)).join(", ") + "}";
  };
  const log = (...values) => void __ask("print", values.map((value) => show(value)).join(" ") + "\\n");
  const clone = (value, seen = new Map()) => {
    if (typeof value !== "object" || value === null) return value;
    if (seen.has(value)) return seen.get(value);
    if (value instanceof Date || value instanceof RegExp || ArrayBuffer.isView(value)) return new value.constructor(value);
    const copy = value instanceof Map ? new Map() : value instanceof Set ? new Set() : Array.isArray(value) ? [] : {};
    seen.set(value, copy);
    if (value instanceof Map) for (const [key, item] of value) copy.set(clone(key, seen), clone(item, seen));
    else if (value instanceof Set) for (const item of value) copy.add(clone(item, seen));
    else for (const [key, item] of Object.entries(value)) copy[key] = clone(item, seen);
    return copy;
  };
  const entries = (value) => value instanceof Map || value instanceof Set ? [...value].map((v) => show([v])).sort()
    : value instanceof Date ? [+value] : value;
  const same = (a, b) => {
    if (typeof a !== "object" || typeof b !== "object" || !a || !b) return Object.is(a, b);
    if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
    [a, b] = [entries(a), entries(b)];
    return Object.keys(a).length === Object.keys(b).length && Object.keys(a).every((k) => k in b && same(a[k], b[k]));
  };
  const assert = (holds, message = "assertion failed") => {
    if (!holds) throw Object.assign(new Error(message), { name: "AssertionError" });
  };
  const compare = (test, words) => (a, b, message) => assert(test(a, b), message ?? show([a]) + words + show([b]));
  const equal = compare(Object.is, " is not ");
  const deepEqual = compare(same, " differs from ");
  const notEqual = compare((a, b) => !Object.is(a, b), " is ");
  Object.assign(assert, { ok: assert, strict: assert, equal, strictEqual: equal, deepEqual, deepStrictEqual: deepEqual,
    notEqual, notStrictEqual: notEqual, match: compare((text, pattern) => pattern.test(text), " does not match "),
    throws(action) { try { action(); } catch { return; } assert(false, "nothing was thrown"); } });
  const readFileSync = (path) => __ask("read", path);
  const writeFileSync = (path, text) => void __ask("write", path, String(text));
  const existsSync = (path) => __ask("exists", path);
  const rmSync = (path) => void __ask("write", path, null);
  const fs = { readFileSync, writeFileSync, existsSync, rmSync, unlinkSync: rmSync, mkdirSync() {},
    readdirSync: (path) => __ask("list", path),
    appendFileSync: (path, text) => writeFileSync(path, (existsSync(path) ? readFileSync(path) : "") + text),
    renameSync(from, to) { writeFileSync(to, readFileSync(from)); rmSync(from); } };
  const later = (action) => async (...args) => action(...args);
  const promises = { readFile: later(readFileSync), writeFile: later(writeFileSync), readdir: later(fs.readdirSync) };
  const path = Object.fromEntries(["join", "dirname", "basename", "extname", "normalize"]
    .map((name) => [name, (...args) => __ask("path", name, ...args)]));
  const modules = { fs, "fs/promises": promises, path, assert, "assert/strict": assert };
  const cancelled = new Set();
  let timers = 0;
  return {
    console: { log, info: log, warn: log, error: log, debug: log, dir: log, table: log },
    structuredClone: (value) => clone(value),
    setTimeout(action, _delay, ...args) {
      const id = ++timers;
      Promise.resolve().then(() => cancelled.has(id) || action(...args));
      return id;
    },
    clearTimeout: (id) => void cancelled.add(id),
    TextEncoder: class { encode(text = "") { return Uint8Array.from(__ask("encode", text)); } },
    TextDecoder: class { decode(bytes = []) { return __ask("decode", [...bytes]); } },
    process: { argv: [], env: {}, cwd: () => ".", stdout: { write: (text) => __ask("print", String(text)) } },
    performance: { now: () => 0 },
    require(name) {
      const found = modules[name.replace(/^node:/, "")];
      if (!found) throw new Error("require() loads only node:fs, node:path and node:assert. Use import for " + name);
      return found;
    },
    Deno: { readTextFileSync: readFileSync, readTextFile: promises.readFile, writeTextFileSync: writeFileSync,
      writeTextFile: promises.writeFile },
  };
})()`;

const ASSERT = "ok, strict, equal, strictEqual, deepEqual, deepStrictEqual, notEqual, notStrictEqual, match, throws";

/** The exports of each module that `import "node:…"` can load. */
export const BUILT_IN_EXPORTS: ReadonlyMap<string, string> = new Map([
  [
    "fs",
    "readFileSync, writeFileSync, appendFileSync, existsSync, readdirSync, mkdirSync, rmSync, unlinkSync, renameSync",
  ],
  ["fs/promises", "readFile, writeFile, readdir"],
  ["path", "join, dirname, basename, extname, normalize"],
  ["assert", ASSERT],
  ["assert/strict", ASSERT],
]);
