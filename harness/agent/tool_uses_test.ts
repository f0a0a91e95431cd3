import assert from "node:assert/strict";
import { findCommandTools, toolUse } from "./tool_uses.ts";

const use = (name, args, named) =>
  toolUse({ id: "1", name, arguments: typeof args === "string" ? args : JSON.stringify(args) }, named);

Deno.test("a command is found in the shell call of any agent, and in no other tool", () => {
  const commands = (...call) => use(...call).commands;
  assert.deepEqual(commands("bash", { description: "git push", command: "ls" }), ["ls"]);
  assert.deepEqual(commands("exec_command", { cmd: "ls" }), ["ls"]);
  assert.deepEqual(commands("run_in_terminal", { explanation: "Look", command: "ls" }), ["ls"]);
  assert.deepEqual(commands("run_terminal_cmd", { command: "ls" }), ["ls"]);
  assert.deepEqual(commands("shell", { command: ["bash", "-lc", "ls -l"] }), ["ls -l"]);
  assert.deepEqual(commands("shell", { command: ["grep", "a; git push"] }), ["grep 'a; git push'"]);
  assert.deepEqual(commands("exec", { command: "git", args: ["push"] }), ["git push"]);
  assert.deepEqual(commands("shell_call", { commands: ["ls", "pwd"] }), ["ls", "pwd"]);
  assert.deepEqual(commands("act", { why: "a", line: "ls" }, { act: "line" }), ["ls"]);
  assert.deepEqual(commands("execute_sql", { query: "ls" }), []);
  assert.deepEqual(commands("write", { command: "ls" }), []);
  assert.deepEqual(use("write_stdin", { session_id: 1, chars: "ls\n" }).unclear, ["ls\n"]);
});

Deno.test("a command tool is told from its description and its parameters", () => {
  const text = { type: "string" };
  const tool = (name, description, properties) => ({ name, description, parameters: { type: "object", properties } });
  const found = findCommandTools([
    tool("do", "Runs a line in a bash shell. It is fast.", { seconds: { type: "number" }, line: text }),
    tool("launch", "Executes a command.", { why: text, cmd: text }),
    tool("act", "", { why: text, input: { ...text, description: "The shell command to run" } }),
    tool("editor", "Runs an editing command.", { command: { ...text, enum: ["view"] }, path: text }),
    tool("execute_sql", "Executes a SQL command.", { query: text }),
    tool("look", "Reads a file. Do not run cat in the shell.", { path: text }),
  ]);
  assert.deepEqual(Object.entries(found), [["launch", "cmd"], ["do", "line"], ["act", "input"]]);
});

Deno.test("the files that a call reads or changes are found, in a patch too", () => {
  const patch = "*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n*** Add File: c.ts\n+1\n*** End Patch";
  assert.deepEqual(use("Read", { file_path: "a.ts" }).read, ["a.ts"]);
  assert.deepEqual(use("edit", { filePath: "a.ts" }).changed, ["a.ts"]);
  for (const call of [["apply_patch", patch], ["apply_patch", { patchText: patch }]]) {
    assert.deepEqual(use(...call).changed, ["a.ts", "b.ts", "c.ts"]);
  }
  assert.equal(use("exec_command", { cmd: `apply_patch <<'E'\n${patch}\nE` }).changed.length, 3);
  const lines = JSON.stringify(patch.split("\n"));
  const computed = `\`${patch.replace("+1", "+${Date.now()}")}\``;
  for (const text of [JSON.stringify(patch), `String.raw\`${patch}\``, `${lines}.join("\\n")`, computed]) {
    assert.deepEqual(use("exec", `text(await tools.apply_patch(${text}))`).changed, ["a.ts", "b.ts", "c.ts"], text);
  }
});

Deno.test("commands in JavaScript are read, and one that is computed is hidden", () => {
  const seen = (code) => {
    const { commands, hasHiddenCommand } = use("exec", code);
    return hasHiddenCommand ? "hidden" : commands.join("; ");
  };
  assert.equal(seen('text(await tools.exec_command({cmd: "git push"}))'), "git push");
  assert.equal(
    seen('const to = "main", cmd = `git push ${to}`; tools.exec_command({ cmd, workdir: f() })'),
    "git push main",
  );
  assert.equal(
    seen('await Promise.all([tools.exec_command({"cmd": "a" + "b"}), tools["exec_command"]({cmd: "c"})])'),
    "ab; c",
  );
  assert.equal(seen('// tools.exec_command({cmd: "git push"})\ntext("git push")'), "");
  assert.equal(seen("git push"), "git push");
  assert.equal(seen('const words = ["git", "push"]; tools.exec_command({ cmd: words.join(" ") })'), "git push");
  assert.equal(seen("export const r = tools.exec_command({ cmd: String.raw` grep \\d `.trim() })"), "grep \\d");
  for (
    const code of [
      "for (const cmd of all) await tools.exec_command({ cmd })",
      'let cmd = "ls"; cmd = next(); tools.exec_command({ cmd })',
      'const cmd = "ls"; all.map((cmd) => tools.exec_command({ cmd }))',
      'const args = { cmd: "ls" }; args.cmd = next(); tools.exec_command(args)',
      'tools.exec_command({ cmd: "ls", ...more })',
      'const run = tools.exec_command; run({ cmd: "ls" })',
      'tools[name]({ cmd: "ls" })',
      'const cmd = "ls"; all.map(({ cmd }) => tools.exec_command({ cmd }))',
      'const cmd = "ls"; for (const [cmd] of all) tools.exec_command({ cmd })',
      'const words = ["git"]; words.push("push"); tools.exec_command({ cmd: words.join(" ") })',
      'const args = { cmd: "ls" }; Object.assign(args, more); tools.exec_command(args)',
      'globalThis.tools.exec_command({ cmd: "ls" })',
      'eval(load("code"))',
    ]
  ) assert.equal(seen(code), "hidden", code);
});
