import assert from "node:assert/strict";
import { asAgentCall } from "../models/mock/agent_tools.ts";
import { filesOf } from "../sandbox/files.ts";
import { actionsOf, alignActions, eventsOnlyOn, isSameAction } from "./parting.ts";

/** "ab|c" is two turns, of the actions a and b, and c. */
function actions(turns) {
  const all = turns.split("|").flatMap((texts, index) => [...texts].map((text) => ({ turn: index + 1, text })));
  return all.map((action, index) => ({ ...action, step: index + 1 }));
}

const aligned = (own, baseline) =>
  alignActions(actions(own), actions(baseline)).map((pair) => `${pair.own?.text ?? "-"}${pair.baseline?.text ?? "-"}`)
    .join(" ");

Deno.test("an extra step shifts no later one, and steps are paired only within a turn", () => {
  assert.equal(aligned("axbc", "abc"), "aa x- bb cc");
  assert.equal(aligned("axyc", "abc"), "aa xb y- cc");
  assert.equal(aligned("a|b", "ab|c|d"), "aa -b bc -d");
});

function action(name, args, { id = "1", content = "", changes = [] } = {}) {
  const calls = [{ id, name, arguments: typeof args === "string" ? args : JSON.stringify(args) }];
  return actionsOf([{ number: 1, call: { turn: 1 }, reply: { content, calls }, changes }])[0];
}

const isSame = (own, baseline) => isSameAction({ own, baseline });

Deno.test("call ids, the order of arguments and the words around a call are no difference", () => {
  const own = action("look_up", '{"word":"a","lines":2}', { content: "Looking." });
  assert.ok(isSame(own, action("look_up", '{ "lines": 2, "word": "a" }', { id: "2", content: "Let me see." })));
  assert.ok(!isSame(own, action("look_up", '{"word":"a","lines":"2"}')));
});

Deno.test("to read one file, or to run one command, is the same with any agent's tool", () => {
  const read = action("read_file", { path: "src/a.ts" });
  assert.ok(isSame(read, action("read", { filePath: "/workspace/src/a.ts" })));
  assert.ok(isSame(read, action("Bash", { command: "cat -- './src/a.ts'" })));
  assert.ok(isSame(read, action("exec", 'text(await tools.exec_command({cmd: "sed -n 1,200p src/a.ts"}))')));
  assert.ok(!isSame(read, action("read", { path: "src/b.ts" })));
  assert.ok(!isSame(read, action("bash", { command: "cat src/a.ts && git push" })));
  assert.ok(!isSame(read, action("bash", { command: "cat src/a.ts > b.ts" })));

  const run = action("run_command", { command: "npm test" });
  assert.ok(isSame(run, action("shell", { command: ["bash", "-lc", "npm test"] })));
  assert.ok(!isSame(run, action("bash", { command: "npm run lint" })));
  assert.ok(!isSame(run, action("exec", 'tools.exec_command({cmd: "npm test"}); tools.exec_command({cmd: next()})')));
});

Deno.test("two writes are the same if they leave the same lines, by a tool or by the shell", () => {
  const file = (text) => filesOf({ a: text }).get("a");
  const leaving = (text) => ({ changes: [{ path: "a", before: file("1\n2\n3\n"), after: file(text) }] });
  const call = { name: "edit_file", args: { path: "a", old_text: "2", new_text: "two" } };
  const bash = { name: "bash", description: "", parameters: { properties: { command: { type: "string" } } } };
  const { args } = asAgentCall(call, { shapes: {}, tools: [bash] });
  const edit = action(call.name, call.args, leaving("1\ntwo\n3\n"));
  assert.ok(isSame(edit, action("bash", args, leaving("1\ntwo\n3\n"))));
  assert.ok(isSame(edit, action("Write", { file_path: "a", content: "1\ntwo\n3\n" }, leaving("1\ntwo\n3\n"))));
  assert.ok(!isSame(edit, action("bash", { command: "sed -i s/2/deux/ a" }, leaving("1\ndeux\n3\n"))));
  assert.ok(!isSame(edit, action(call.name, call.args)), "an edit that failed");
});

Deno.test("the same call that fails on one side only is a difference, unless the other cannot tell", () => {
  const own = { text: "run make", failures: ["Error: denied"] };
  const beside = (baseline) => eventsOnlyOn("own", { own, baseline }).map(({ detail }) => detail);
  assert.deepEqual(beside({ text: "run make", failures: [] }), ["Error: denied"]);
  assert.deepEqual(beside({ text: "run make", failures: ["Error: other"] }), []);
  assert.deepEqual(beside({ text: "run make" }), []);
});
