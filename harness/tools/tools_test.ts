import assert from "node:assert/strict";
import * as fc from "fast-check";
import { EmbeddedSandbox } from "../sandbox/embedded/pool.ts";
import { filesOf } from "../sandbox/files.ts";
import { Workspace } from "../sandbox/workspace.ts";
import { never } from "../testing/experiments.ts";
import { folder } from "../testing/folders.ts";
import { call } from "../testing/scripted.ts";
import { fileTools } from "./mod.ts";
import { runCode } from "./run_code.ts";
import { MAX_RESULT } from "./tool.ts";

function setUp(files = {}) {
  const outside = folder({ "secret.txt": "sk-planted" });
  const workspace = new Workspace(`${outside}/ws`, filesOf(files));
  const sandbox = new EmbeddedSandbox();
  const tools = [...fileTools(workspace), runCode(workspace, sandbox)];
  const use = async (name, args) => {
    const result = await tools.find((tool) => tool.name === name).run(call(name, args), never);
    assert.ok(result.content.length <= MAX_RESULT && result.content.isWellFormed());
    assert.ok(!result.content.replaceAll(args.path, "").includes(outside), "no path of the host");
    return result;
  };
  const onDisk = (path) =>
    new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(`${workspace.folder()}/${path}`));
  return { use, workspace, outside, onDisk, [Symbol.dispose]: () => sandbox.close() };
}

for (
  const [name, before, old_text, new_text, after] of [
    ["LF text in a CRLF file", "a\r\nb\r\n", "a\nb", "x\ny", "x\r\ny\r\n"],
    ["CRLF text in an LF file", "a\nb\n", "a\r\nb", "x\r\ny", "x\ny\n"],
    ["mixed endings", "1\n2\r\n3\r\n4\n", "2\n3", "x\ny", "1\nx\r\ny\r\n4\n"],
    ["a last line with no ending", "a\r\nb", "b", "b\nc", "a\r\nb\r\nc"],
    ["dollar patterns", "A old B", "old", "$& $$ $' \\1", "A $& $$ $' \\1 B"],
    ["a byte order mark and accents", "\ufeffcafé 1", "é 1", "è 2", "\ufeffcafè 2"],
  ]
) {
  Deno.test(`edit_file changes only the match: ${name}`, async () => {
    const { use, onDisk } = setUp({ f: before });
    assert.ok((await use("edit_file", { path: "f", old_text, new_text })).ok);
    assert.equal(onDisk("f"), after);
  });
}

Deno.test("edit_file leaves every byte outside the match as it was, in any encoding", () => {
  const { use, workspace } = setUp();
  const noise = fc.array(fc.constantFrom(10, 13, 0xe9, 0xff, 0x61, 0xc3));
  return fc.assert(
    fc.asyncProperty(noise, noise, async (head, tail) => {
      workspace.write("f", Uint8Array.from([...head, 88, ...tail]));
      await use("edit_file", { path: "f", old_text: "X", new_text: "YZ" });
      assert.deepEqual([...Deno.readFileSync(`${workspace.folder()}/f`)], [...head, 89, 90, ...tail]);
    }),
    { seed: 1 },
  );
});

Deno.test("edit_file refuses what is missing, ambiguous or empty, and says why", async () => {
  const { use, onDisk } = setUp({ f: "aaa\n  one two\nb\nb\n" });
  for (
    const [old_text, why] of [["zzz", /not in the file/], ["one  two", /other spaces/], ["b", /lines 3 and 4/], [
      "aa",
      /more than once/,
    ], ["", /empty/]]
  ) {
    const { ok, content } = await use("edit_file", { path: "f", old_text, new_text: "x" });
    assert.equal(ok, false);
    assert.match(content, why);
  }
  assert.equal(onDisk("f"), "aaa\n  one two\nb\nb\n");
});

Deno.test("no path leaves the workspace", async () => {
  const { use, workspace, outside } = setUp({ "a.txt": "a" });
  Deno.symlinkSync(outside, `${workspace.folder()}/out`);
  Deno.symlinkSync(`${outside}/secret.txt`, `${workspace.folder()}/link`);
  for (
    const path of [
      "../secret.txt",
      "a/../../secret.txt",
      "..\\secret.txt",
      `${outside}/secret.txt`,
      "out/secret.txt",
      "link",
      "a\0b",
      "x".repeat(300),
      "a.txt/b",
    ]
  ) {
    for (
      const [name, args] of [["read_file", {}], ["write_file", { content: "x" }], ["search_files", { pattern: "sk" }], [
        "list_files",
        {},
      ]]
    ) {
      assert.equal((await use(name, { path, ...args })).ok, false, `${name} ${path}`);
    }
  }
  assert.equal(Deno.readTextFileSync(`${outside}/secret.txt`), "sk-planted");
});

Deno.test("a file of one huge line is capped by every tool, which says how to get more", async () => {
  using tools = setUp({ "min.js": `${"😀".repeat(300_000)}needle${"x".repeat(400_000)}` });
  assert.match((await tools.use("read_file", { path: "min.js" })).content, /Line 1 was cut: it has 1000006 characters/);
  assert.match((await tools.use("search_files", { pattern: "needle" })).content, /needlex+ \[part of a line/);
  const code = 'import fs from "node:fs"; console.log(fs.readFileSync("min.js"))';
  assert.match((await tools.use("run_code", { code })).content, /output was cut/);
});

Deno.test("following read_file's offsets gives each line once", async () => {
  const lines = Array.from({ length: 5000 }, (_, index) => `line ${index}`);
  const { use } = setUp({ f: lines.join("\r\n") });
  const seen = [];
  for (let offset = 1; offset;) {
    const { content } = await use("read_file", { path: "f", offset });
    seen.push(...content.split("\n").filter((line) => line.startsWith("line")));
    offset = Number(/offset (\d+)/.exec(content)?.[1]);
  }
  assert.deepEqual(seen, lines);
  assert.equal(
    (await use("read_file", { path: "./f", offset: 2, limit: 1 })).content,
    "f (lines 2-2 of 5000)\nline 1\n[4998 more lines. Read on with offset 3.]",
  );
});

Deno.test("long listings and searches say that they were cut", async () => {
  const { use } = setUp(
    Object.fromEntries(Array.from({ length: 900 }, (_, index) => [`d${index % 3}/file${index}`, "a hit"])),
  );
  assert.match((await use("list_files", {})).content, /more files. List a smaller folder/);
  assert.match((await use("search_files", { pattern: "hit" })).content, /more matches/);
});

Deno.test("a backtracking pattern ends, and a broken one is explained", async () => {
  const { use } = setUp({ f: `${"a".repeat(5000)}b` });
  assert.equal((await use("search_files", { pattern: "(a+)+$" })).content, "No matches.");
  assert.match((await use("search_files", { pattern: "total(" })).content, /missing closing \).*Escape/);
});

Deno.test("bad arguments are an observation that names the fault", async () => {
  const { use, workspace } = setUp({ "src/a.ts": "a" });
  assert.match((await use("write_file", '{"path":"b","content":"cut o')).content, /not a complete JSON object/);
  assert.match(
    (await use("read_file", { file: "a" })).content,
    /Unrecognized key: "file".*takes \{path, offset, limit\}/,
  );
  assert.match((await use("read_file", { path: "a.ts" })).content, /Did you mean src\/a.ts/);
  assert.ok((await use("read_file", { path: "src/a.ts", limit: null })).ok);
  assert.deepEqual(workspace.takeChanges(), []);
});

Deno.test("run_code imports the workspace, and its writes are recorded", async () => {
  using tools = setUp({ "src/a.ts": "export const n: number = 21;", "d.json": '{"k":2}', old: "x" });
  const code =
    `import { n } from "./src/a"; import d from "./d.json"; import fs from "node:fs"; import assert from "node:assert";
    assert.deepEqual(structuredClone(new Map([[1, [2]]])), new Map([[1, [2]]]));
    await new Promise((resolve) => setTimeout(resolve, 1e6));
    fs.renameSync("old", "new/name"); console.log(n * d.k, { list: fs.readdirSync(".") });`;
  assert.deepEqual(await tools.use("run_code", { code }), { ok: true, content: '42 {list: ["d.json", "new", "src"]}' });
  assert.deepEqual(tools.workspace.takeChanges().map(({ path }) => path), ["new/name", "old"]);
  assert.equal(tools.onDisk("new/name"), "x");
});
