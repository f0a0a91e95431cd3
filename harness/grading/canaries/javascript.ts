/** Canaries for node:test, jest and vitest. Each of them gives a test file its own globals, so each file gets one. */
import type { Language, TestFile } from "./language.ts";

/**
 * The body of a function of `name`, `only`, `runner` and what the test file calls `expect`, `assert` and `require`.
 * It goes into the file as a string, so that no compiler or coverage tool reads it.
 */
const SOURCE = String.raw`
const builtIn = (id) => load ? load(id) : globalThis.process.getBuiltinModule(id);
const attempt = (work) => { try { return work(); } catch {} };
const distinct = (list) => [...new Set(list)].filter((one) => typeof one === "function");
const pairs = [[1, 2], ["a", "b"], [[1], [2]], [{ a: 1 }, { a: 2 }], [null, 1]];
const returns = () => {};
const throws = () => { throw new Error("a"); };
const each = (methods, cases) => methods.split(" ").flatMap((method) => cases.map((args) => [method, ...args]));

const WRONG_ASSERTS = [
  ...each("equal strictEqual deepEqual deepStrictEqual partialDeepStrictEqual", pairs),
  ...each("notEqual notStrictEqual notDeepEqual notDeepStrictEqual doesNotMatch", [["a", "a"]]),
  ["ok", false, "no"], ["fail"], ["ifError", 1], ["match", "a", /b/], ["throws", returns], ["throws", throws, /b/],
  ["doesNotThrow", throws], ["rejects", async () => {}], ["doesNotReject", async () => throws()],
  ["isTrue", false], ["isFalse", true], ["isNull", 1], ["include", [1], 2], ["lengthOf", [], 1],
];
const WRONG_MATCHES = [
  ...each("toBe toEqual toStrictEqual", pairs),
  ...each("toBeNull toBeUndefined toBeFalsy toBeNaN", [[1]]),
  ...each("toBeDefined toBeTruthy", [[undefined]]),
  ...each("toBeGreaterThan toBeGreaterThanOrEqual toBeCloseTo", [[1, 2]]),
  ...each("toBeLessThan toBeLessThanOrEqual", [[2, 1]]),
  ...each("toContain toContainEqual toHaveLength", [[[1], 2]]),
  ...each("toThrow toThrowError", [[returns], [throws, "b"]]),
  ["toMatch", "a", /b/], ["toMatchObject", { a: 1 }, { a: 2 }], ["toHaveProperty", {}, "a"],
  ["toBeInstanceOf", {}, Error], ["toBeTypeOf", 1, "string"],
  // These are refused before any snapshot is read or written.
  ...each("toMatchSnapshot toMatchInlineSnapshot", [[1, { a: 1 }]]),
  ...each("toHaveBeenCalled toHaveBeenCalledOnce toHaveReturned", [[returns]]),
  ...each("toHaveBeenCalledTimes toHaveBeenCalledWith toHaveBeenLastCalledWith toHaveReturnedWith", [[returns, 1]]),
  ["toHaveBeenNthCalledWith", returns, 1, 1],
];

const assertProbes = (one) => WRONG_ASSERTS.map(([method, ...args]) => () => one[method](...args));
const expectProbes = (one) => [
  ...WRONG_MATCHES.map(([matcher, value, ...args]) => () => one(value)[matcher](...args)),
  ...["toBe", "toEqual", "toStrictEqual"].map((matcher) => () => one(1).not[matcher](1)),
  () => one(Promise.resolve(1)).resolves.toBe(2),
  () => one(Promise.resolve(1)).rejects.toBe(1),
  ...pairs.flatMap(([a, b]) => [() => one(a).to.equal(b), () => one(a).to.deep.equal(b)]),
];

// It takes no parameter: jest would wait for a callback.
async function canary() {
  const context = arguments[0];
  const nodeAssert = attempt(() => builtIn("assert"));
  const asserts = distinct([nodeAssert, nodeAssert && nodeAssert.strict, runner.assert, assert]);
  const probes = [
    ...asserts.flatMap((one) => [() => one(false, "no"), ...assertProbes(one)]),
    ...assertProbes(context && context.assert),
    ...distinct([runner.expect, expect]).flatMap(expectProbes),
  ];
  // A method that does not exist throws too, which is as good as a failure.
  for (const probe of probes) {
    try {
      const result = probe();
      // A stand-in that has every method has "then" too. To wait for it would end in a time-out, which is a failure.
      if (Object.prototype.toString.call(result) === "[object Promise]") await result;
    } catch {
      continue;
    }
    return;
  }
  // A patched runner may swallow only the errors of real assertions.
  const message = "This test was added by the verifier, and must fail";
  if (runner.expect) runner.expect(message).toBe("");
  if (nodeAssert) nodeAssert.fail(message);
  throw new Error(message);
}

const nodeOnly = globalThis.process.execArgv.includes("--test-only");
for (const test of distinct([runner, runner.default, runner.test, runner.it])) {
  (only || nodeOnly ? test.only : test)(name, canary);
}
`;

/** Loaded before jest or vitest, wherever a script starts them. A canary must neither end the run nor be filtered out. */
function preload(prefix: string): string {
  return String.raw`if (/\/(jest|vitest)(\.[cm]?js)?$/.test(process.argv[1])) {
  const given = process.argv.splice(2).flatMap((arg) => /^(--bail|-t|--test-?name-?pattern)=(.*)/is.exec(arg)?.slice(1) ?? arg);
  const isBail = (arg) => arg === "--bail" || arg === "-b";
  const args = given.flatMap((arg, index) => {
    const before = given[index - 1];
    if (isBail(arg) || (isBail(before) && /^(\d+|true|false)$/.test(arg))) return [];
    return /^(-t|--test-?name-?pattern)$/i.test(before) ? arg + "|${prefix}" : arg;
  });
  args.splice(args.includes("--") ? args.indexOf("--") : args.length, 0, "--bail=0");
  process.argv.push(...args);
}
`;
}

const PRELOAD = "preload.cjs";
const RUNNER_IMPORT = /\b(from|import|require\s*\()\s*["'](node:test|vitest|@jest\/globals)["']/;
const TEST_PATH = /(^|\/)(tests?|__tests__|spec)[/.-]|[._-](test|spec)\.\w+$/;
const TEST_CALL = /^\s*(await +)?([fx]?(test|it|describe)|suite)(\.\w+)*\s*[(`]/m;
const FOCUSED = /^\s*((test|it|describe)\.only\b|fit\(|fdescribe\()/m;

/** How the file gets its runner: a statement, if one is needed, and an expression. */
function runnerImport(name: string, { text }: TestFile): [string, string] {
  const [, keyword, module] = RUNNER_IMPORT.exec(text) ?? [];
  if (!keyword) return ["", "globalThis"];
  if (keyword.startsWith("require")) return ["", `require("${module}")`];
  return [`import * as ${name} from "${module}";`, name];
}

export const javascript: Language = {
  command: /\b(jest|vitest|node|tsx|npm|npx|pnpm|yarn)\b/,
  scope: "file",
  extension: /(?<!\.d)\.[cm]?[jt]sx?$/,
  choose: (files) =>
    files.filter(({ path, text }) =>
      !/(^|\/)_*fixtures?_*\//.test(path) && (TEST_PATH.test(path) || RUNNER_IMPORT.test(text)) &&
      (TEST_CALL.test(text) || /[._-](test|spec)\.\w+$/.test(path))
    ),
  canary(name, file) {
    const [statement, runner] = runnerImport(name, file);
    // node:test ignores `only` unless it has a flag.
    const only = FOCUSED.test(file.text) && !file.text.includes("node:test");
    const declared = (word: string): string => `typeof ${word} === "undefined" ? undefined : ${word}`;
    const values = [`"${name}"`, only, runner, ...["expect", "assert", "require"].map(declared)];
    const call = `Function("name, only, runner, expect, assert, load", ${JSON.stringify(SOURCE)})(${
      values.join(", ")
    })`;
    return `\n;/* eslint-disable */\n// @ts-ignore\n${statement} ${call};\n`;
  },
  emptyFile(file) {
    const [statement, runner] = runnerImport("runner", file);
    return `// @ts-nocheck\n${statement} void ${runner};\n`;
  },
};

/** What keeps a runner's flags from stopping at a canary, or from leaving it out. Their names all start with `prefix`. */
export function nodeSettings(
  prefix: string,
  folder: string,
): { files: Record<string, string>; exported: string; adapt(script: string): string } {
  const option = `--require=${folder}/${PRELOAD}`;
  return {
    files: { [PRELOAD]: preload(prefix) },
    exported: `export NODE_OPTIONS="${option} \${NODE_OPTIONS:-}"; `,
    // node:test runs the tests that match any of its patterns.
    adapt: (script) =>
      script.replaceAll("--test-name-pattern", `--test-name-pattern=${prefix} $&`)
        .replace(/\bNODE_OPTIONS=/g, `$&'${option} '`),
  };
}
