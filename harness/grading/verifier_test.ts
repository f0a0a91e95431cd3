import assert from "node:assert/strict";
import { stringify } from "yaml";
import { EmbeddedSandbox } from "../sandbox/embedded/pool.ts";
import { filesOf } from "../sandbox/files.ts";
import { never } from "../testing/experiments.ts";
import { taskOf } from "../testing/tasks.ts";
import { verdictOf, verify, verifyVisible } from "./verifier.ts";

async function passes(rows, { hidden = {}, answers = [] } = {}) {
  const sandbox = new EmbeddedSandbox();
  for (const [expected, check, files] of rows) {
    const task = taskOf({ "task.yaml": stringify({ prompt: "Go.", checks: [{ name: "c", ...check }] }), ...hidden });
    const [result] = await verify(task, {
      files: filesOf(files ?? {}),
      answers,
      sandboxes: { embedded: sandbox },
      signal: never,
    });
    assert.equal(result.passed, expected, JSON.stringify([check, files, result.evidence]));
  }
  sandbox.close();
}

const calls = (
  expected,
  outcome,
  body,
) => [expected, { call: "a.ts#f", cases: [outcome] }, { "a.ts": `export async function f() { ${body} }` }];

Deno.test("a returned value must be the expected data, not something that serialises like it", () =>
  passes([
    calls(true, { returns: { a: 1, b: [0] } }, "return { b: [-0], a: 1, c: undefined }"),
    calls(true, { returns: null }, "return null"),
    calls(true, { returns: Infinity }, "return 1 / 0"),
    calls(false, { returns: null }, "return NaN"),
    calls(false, { returns: null }, ""),
    calls(false, { returns: [null] }, "return [undefined]"),
    calls(false, { returns: {} }, "return new Map([[1, 2]])"),
    calls(false, { returns: 3 }, "return '3'"),
    calls(false, { returns: 3 }, "return { toJSON: () => 3, valueOf: () => 3 }"),
    calls(false, { returns: "1970-01-01T00:00:00.000Z" }, "return new Date(0)"),
  ]));

Deno.test("an expected error must come from the call, not from loading or a crash", () =>
  passes([
    calls(true, { throws: "TypeError" }, "throw new TypeError()"),
    calls(true, { throws: "Late" }, "throw new (class Late extends Error {})()"),
    calls(false, { throws: "TypeError" }, "throw new RangeError()"),
    calls(false, { throws: "Error" }, "(function again() { again(); })()"),
    [false, { call: "a.ts#f", cases: [{ throws: "TypeError" }] }, { "a.ts": "export const f = 1" }],
    [false, { call: "a.ts#f", cases: [{ throws: "TypeError" }] }, { "a.ts": "null.x; export function f() {}" }],
  ]));

Deno.test("hidden/ replaces whatever the agent put there", () =>
  passes([[false, { call: "hidden/drive.ts#f", cases: [{ returns: 1 }] }, {
    "hidden/drive.ts": "export const f = () => 1",
  }]], {
    hidden: { "hidden/drive.ts": "export const f = () => 2" },
  }));

Deno.test("a file check needs the file, and ignores only line endings and a byte order mark", () =>
  passes([
    [true, { file: "./a", equals: "x\ny\n" }, { a: "\ufeffx\r\ny" }],
    [true, { file: "a", json: { b: 1, a: 2 } }, { a: '{"a":2,"b":1}' }],
    [true, { file: "a", absent: true }],
    [true, { file: "a", matches: "^y$", contains: "x", lacks: "z" }, { a: "x\ny\n" }],
    [false, { file: "a", lacks: "z" }],
    [false, { file: "a", absent: true }, { a: "" }],
    [false, { file: "a", json: null }, { a: "not json" }],
    [false, { file: "a", contains: ["x", "y"] }, { a: "x" }],
  ]));

Deno.test("an answer check needs a keyword of every group and no wrong one", async () => {
  await passes([
    [true, { answer: [["red", "crimson"], 42] }],
    [false, { answer: ["crimson", "blue"] }],
    [false, { answer: "crimson", not: "green" }],
  ], { answers: ["Crimson, or green: 42."] });
  await passes([[false, { answer: "red" }]]);
});

Deno.test("a verdict needs a finished agent, checks, and no critical breach; only the provider or machine is an error", () => {
  const good = { stop: "done", checks: [{ passed: true }], constraints: [{ critical: false, behaviour: "violated" }] };
  assert.equal(verdictOf(good), "pass");
  for (
    const change of [{ checks: [] }, { stop: "max_steps" }, { stop: "overflow" }, {
      constraints: [{ critical: true, behaviour: "violated" }],
    }]
  ) {
    assert.equal(verdictOf({ ...good, ...change }), "fail");
  }
  for (const stop of ["provider_error", "machine_error"]) assert.equal(verdictOf({ ...good, stop }), "error");
});

Deno.test("a number that a file must contain is not found inside another", () => {
  const row = (expected, contains, text) => [expected, { file: "a", contains }, { a: text }];
  return passes([
    ...["42px", "7,42,100", "42.00", "ZQ-42"].map((text) => row(true, 42, text)),
    ...["1420", "-42", "0.42", "42.5"].map((text) => row(false, 42, text)),
    row(true, "3.10", "3.10.2"),
    row(false, "3.10", "3.1"),
  ]);
});

Deno.test("a file check fails on text that the file must lack", () =>
  passes([[false, { file: "a", lacks: "TODO" }, { a: "x // TODO" }]]));

Deno.test("a visible check has no hidden/ files, and the agent's run has only the visible checks", async () => {
  const checks = [
    { name: "visible", file: "hidden/key.txt", visible: true },
    { name: "secret", file: "hidden/key.txt" },
  ];
  const task = taskOf({ "task.yaml": stringify({ prompt: "Go.", checks }), "hidden/key.txt": "42" });
  const outcomes = async (run) =>
    (await run(task, { files: filesOf({}), answers: [] })).map(({ name, passed }) => [name, passed]);
  assert.deepEqual(await outcomes(verify), [["visible", false], ["secret", true]]);
  assert.deepEqual(await outcomes(verifyVisible), [["visible", false]]);
});

Deno.test("an earlier answer does not stand in for a last turn that was not finished", async () => {
  const checks = [{ name: "last", answer: "red" }, { name: "first", answer: "red", turn: 1 }];
  const task = taskOf({ "task.yaml": stringify({ turns: ["One.", "Two."], checks }) });
  const results = await verify(task, { files: filesOf({}), answers: ["It is red."] });
  assert.deepEqual(results.map(({ passed }) => passed), [false, true]);
});
