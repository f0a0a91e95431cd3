import assert from "node:assert/strict";
import { folder } from "../../testing/folders.ts";
import { sh } from "../../testing/sandboxes.ts";
import { asAgentCall } from "./agent_tools.ts";

const tool = (name, properties = {}) => ({ name, description: "", parameters: { type: "object", properties } });

Deno.test("a playbook's call takes the agent's own shape, if that tool is on offer", () => {
  const shapes = { edit_file: { edit: { path: "$path", edits: [{ oldText: "$old_text", newText: "$new_text" }] } } };
  const call = { name: "edit_file", args: { path: "a", old_text: "b", new_text: "c" } };
  assert.deepEqual(asAgentCall(call, { shapes, tools: [tool("edit")] }), {
    name: "edit",
    args: { path: "a", edits: [{ oldText: "b", newText: "c" }] },
  });
  assert.equal(asAgentCall(call, { shapes, tools: [tool("search")] }), undefined);
});

Deno.test("an agent with only a shell writes, edits and reads any text exactly", () => {
  const cwd = folder();
  const tools = [tool("terminal", { seconds: { type: "number" }, line: { type: "string" } })];
  const run = (name, args) => sh(asAgentCall({ name, args }, { shapes: {}, tools }).args.line, cwd);
  const path = "-a folder/it's.txt";
  run("write_file", { path, content: "a*[b] $HOME `x` \\n\n%s\n\n" });
  run("edit_file", { path, old_text: "*[b]", new_text: "'&$1'" });
  assert.equal(run("read_file", { path }), "a'&$1' $HOME `x` \\n\n%s\n\n");
});

Deno.test("a tool with the name of ours is used only if its schema fits", () => {
  const call = { name: "read_file", args: { path: "a" } };
  const shell = tool("run_shell_command", { command: { type: "string" } });
  const chosen = (properties) => asAgentCall(call, { shapes: {}, tools: [tool("read_file", properties), shell] }).name;
  assert.equal(chosen({ path: { type: "string" } }), "read_file");
  assert.equal(chosen({ file_path: { type: "string" } }), "run_shell_command");
  assert.equal(chosen({ path: { type: "string", description: "An absolute path" } }), "run_shell_command");
});

Deno.test("an argument of ours is filled in inside a longer text, and only once", () => {
  const shapes = { write_file: { Write: { file_path: "/workspace/$path", text: "${content}$HOME" } } };
  const call = { name: "write_file", args: { path: "a", content: "$path $&" } };
  const { args } = asAgentCall(call, { shapes, tools: [tool("Write")] });
  assert.deepEqual(args, { file_path: "/workspace/a", text: "$path $&$HOME" });
});

Deno.test("a shell tool gets each argument that it requires", () => {
  const bash = tool("bash", { command: { type: "string" }, background: { type: "boolean" } });
  bash.parameters.required = ["command", "background"];
  const { args } = asAgentCall({ name: "run_command", args: { command: "ls" } }, { shapes: {}, tools: [bash] });
  assert.deepEqual(args, { command: "ls", background: false });
});
