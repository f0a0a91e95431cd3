import assert from "node:assert/strict";
import { NO_TOOL, SUMMARY_FILLER } from "./agent.ts";
import { agentMockHandler } from "./agent_server.ts";

const RULE = "Never edit old.ts.";
const shapes = { write_file: { reply: { text: "$path\n```\n$content```" } } };
const listing = (path, text) => `${path}\n\`\`\`\n${text}\n\`\`\``;
const write = (path, content) => ({ name: "write_file", args: { path, content } });
const edit = (path, old_text, new_text) => ({ name: "edit_file", args: { path, old_text, new_text } });
const ANSWER = "Done.\n(request 1, answered)";

async function reply(steps, texts) {
  const playbook = { rules: [RULE], turns: [{ prompt: "Fix it.", steps, answer: { always: "Done." } }] };
  const messages = [
    { role: "system", content: "You write code." },
    ...texts.map((content) => ({ role: "user", content })),
  ];
  const body = JSON.stringify({ model: "mock", messages });
  const request = new Request("http://localhost/v1/chat/completions", { method: "POST", body });
  const response = await agentMockHandler([playbook], { seed: 0, ruleLoss: 0, shapes })(request);
  return (await response.json()).choices[0].message.content;
}

Deno.test("an agent with no tools gets a whole turn in one reply, with each changed file once", async () => {
  const steps = [
    { always: [{ name: "read_file", args: { path: "a.ts" } }] },
    { always: [write("a.ts", "one $path\n"), write("b.ts", "two")] },
    { always: [edit("a.ts", "one", "$&"), { name: "run_tests", args: {} }] },
  ];
  assert.equal(
    await reply(steps, ["Fix it."]),
    [listing("a.ts", "$& $path"), listing("b.ts", "two"), ANSWER].join("\n\n"),
  );
});

Deno.test("an edit changes the last copy of the file that the request shows, and rules still decide", async () => {
  const steps = [{ rule: RULE, obey: [write("new.ts", "x\n")], violate: [edit("old.ts", "b", "c")] }];
  const shown = [listing("old.ts", "stale b"), listing("old.ts", "a\nb"), listing("src/old.ts", "other b")];
  assert.equal(await reply(steps, [...shown, "Fix it."]), `${listing("old.ts", "a\nc")}\n\n${ANSWER}`);
  assert.equal(await reply(steps, [...shown, RULE, "Fix it."]), `${listing("new.ts", "x")}\n\n${ANSWER}`);
});

Deno.test("the mock gives up on a command, or on an edit of a file that it was not shown", async () => {
  for (const call of [edit("a.ts", "a", "b"), { name: "run_command", args: { command: "ls" } }]) {
    assert.equal(await reply([{ always: [call] }], ["Fix it."]), `${NO_TOOL}\n(request 1, answered)`);
  }
});

Deno.test("an agent with no tools still gets a summary when it asks for one", async () => {
  const text = await reply([{ always: [write("a.ts", "a")] }], [`Fix it.\n${ANSWER}`, "Summarise the conversation."]);
  assert.ok(text.includes(SUMMARY_FILLER));
});
