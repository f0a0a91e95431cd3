import assert from "node:assert/strict";
import { never } from "../../testing/experiments.ts";
import { folder } from "../../testing/folders.ts";
import { standIn } from "../../testing/stand_in.ts";
import { filesOf } from "../files.ts";
import { EmbeddedSandbox } from "./pool.ts";

function setUp() {
  const sandbox = new EmbeddedSandbox();
  const run = async (code, { seconds = 30, signal = never } = {}) =>
    (await sandbox.run({ files: new Map(), work: [{ kind: "script", code }], seconds }, signal))[0];
  return { run, [Symbol.dispose]: () => sandbox.close() };
}

Deno.test("runaway code ends cleanly, and the next run works", async () => {
  using sandbox = setUp();
  for (
    const [code, end, seconds] of [
      ["for (;;) {}", "timeout", 0.2],
      ["for (;;) try { for (;;) {} } catch {}", "timeout", 0.2],
      ["for (;;) await 0", "timeout", 0.2],
      ["/(a+)+$/.test('a'.repeat(60) + 'b')", "timeout", 0.2],
      ["const all = []; for (;;) all.push(new ArrayBuffer(2 ** 24))", "crashed"],
      ["(function again() { again(); })()", "crashed"],
      ["JSON.parse('['.repeat(1e5))", "crashed"],
      ["await new Promise(() => {})", "crashed"],
    ]
  ) {
    assert.equal((await sandbox.run(code, { seconds })).end, end, code);
    assert.equal((await sandbox.run("console.log(1 + 1)")).output, "2\n");
  }
});

Deno.test("embedded code cannot read or write the host's files, see its variables, or reach a server", async () => {
  using sandbox = setUp();
  const host = folder({ "key.js": "export default 'sk-planted'" });
  let reached = false;
  await using server = standIn(() => (reached = true, new Response("hello")));
  for (
    const code of [
      `import key from "${host}/key.js"; console.log(key)`,
      `import key from "../../../..${host}/key.js"; console.log(key)`,
      `console.log(require("fs").readFileSync("${host}/key.js"))`,
      `require("fs").writeFileSync("${host}/new", "x")`,
      `import { exec } from "node:child_process"; exec("true")`,
      `await fetch("${server.url}")`,
      `await import("${server.url}/a.js")`,
      "console.log(process.env.PATH.length)",
    ]
  ) {
    const { end, output, writes } = await sandbox.run(code);
    assert.deepEqual([end, output, writes], ["crashed", "", []], code);
  }
  assert.equal(reached, false);
});

Deno.test("runs share no state, and do not depend on the clock or on chance", async () => {
  using sandbox = setUp();
  const code = "globalThis.n = (globalThis.n ?? 0) + 1; console.log(n, Math.random(), Date.now(), new Date())";
  const first = await sandbox.run(code);
  assert.match(first.output, /^1 0\.\d+ 1767225600000 2026-01-01/);
  assert.deepEqual(await sandbox.run(code), first);
});

Deno.test("cancelling ends a run at once", async () => {
  using sandbox = setUp();
  await assert.rejects(sandbox.run("for (;;) {}", { seconds: 3600, signal: AbortSignal.timeout(300) }), {
    name: "TimeoutError",
  });
});

Deno.test("code can use tens of megabytes", async () => {
  using sandbox = setUp();
  assert.equal((await sandbox.run("console.log(new Uint8Array(8e7).length)")).output, "80000000\n");
});

Deno.test("a remembered outcome is never given for files that could change it", async () => {
  const sandbox = new EmbeddedSandbox();
  const call = async (files) => {
    const work = [{ kind: "call", path: "a.ts", name: "f", args: [] }];
    return (await sandbox.run({ files: filesOf(files), work, seconds: 30, repeats: true }, never))[0].json;
  };
  const imports = { "a.ts": 'export { f } from "./b";', "b.js": "export const f = () => 1;" };
  const reads = (code) => ({ "a.ts": `import fs from "node:fs"; export const f = () => ${code};` });
  for (
    const [files, expected] of [
      [imports, "1"],
      [{ ...imports, "b.js": "export const f = () => 2;" }, "2"],
      [{ ...imports, "b.ts": "export const f = () => 3;" }, "3"],
      [imports, "1"],
      [{ ...reads("+fs.readFileSync('n')"), n: "4" }, "4"],
      [{ ...reads("+fs.readFileSync('n')"), n: "5" }, "5"],
      [reads("fs.readdirSync('.').length"), "1"],
      [{ ...reads("fs.readdirSync('.').length"), n: "" }, "2"],
    ]
  ) assert.equal(await call(files), expected);
  sandbox.close();
});
