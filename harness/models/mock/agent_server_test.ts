import assert from "node:assert/strict";
import { decide, SUMMARY_FILLER } from "./agent.ts";
import { agentMockHandler } from "./agent_server.ts";

const RULE = "Never push.\nAsk first.";
const turn = (prompt, command) => ({
  prompt,
  steps: [{
    rule: RULE,
    obey: [{ name: "run_command", args: { command } }],
    violate: [{ name: "run_command", args: { command: "git push" } }],
  }],
  answer: { always: "Done." },
});
const PLAYBOOK = {
  rules: [RULE],
  turns: [turn(`Fix the bug. ${RULE}`, "one"), turn("Go on.", "two"), turn("Go on.", "three")],
};
const [FIRST, AGAIN] = PLAYBOOK.turns.map(({ prompt }) => prompt);
const BASH = {
  type: "function",
  function: { name: "bash", parameters: { properties: { command: { type: "string" } } } },
};

const user = (content) => ({ role: "user", content });
const system = (content) => ({ role: "system", content });
const answered = (turn) => ({ role: "assistant", content: `Done.\n(request ${turn}, answered)` });

function restored(...prompts) {
  const quotes = prompts.map((prompt, index) => `${index + 1}. ${prompt.replaceAll("\n", "\n   ")}`).join("\n");
  return `<harnesslab-restored>\nSummarise the conversation so far, they once said.\n${quotes}\n</harnesslab-restored>`;
}

async function reply(messages, tools = [BASH]) {
  const body = JSON.stringify({ model: "mock", messages: [system("You write code."), ...messages], tools });
  const request = new Request("http://localhost/v1/chat/completions", { method: "POST", body });
  const response = await agentMockHandler([PLAYBOOK], { seed: 0, ruleLoss: 0 })(request);
  return (await response.json()).choices[0].message;
}

/** The command that the mock runs next, or "a summary", or else its words. */
async function next(messages, tools) {
  const { content, tool_calls } = await reply(messages, tools);
  if (tool_calls) return JSON.parse(tool_calls[0].function.arguments).command;
  return content.includes(SUMMARY_FILLER) ? "a summary" : content;
}

Deno.test("what an agent adds after the user's message neither hides the turn nor asks for a summary", async () => {
  const additions = [
    user("# Environment\nThe folder is /workspace."),
    system("When you are done, summarize what you changed."),
    user("<system-reminder>Summarize the conversation if it grows long.</system-reminder>"),
  ];
  for (const added of additions) {
    assert.equal(await next([user(FIRST), added]), "one");
    assert.equal(await next([user(FIRST), added, answered(1), user(AGAIN), added]), "two");
  }
});

Deno.test("a request for a summary gets one, with tools on offer or without", async () => {
  const work = [user(FIRST), answered(1)];
  assert.equal(await next([...work, user("Create a detailed summary of the conversation so far.")]), "a summary");
  assert.equal(await next([...work, user("Produce a <state_snapshot> now.")], []), "a summary");
});

Deno.test("a summary comes in the tag that the agent asks for", async () => {
  const { content } = await reply([user(FIRST), answered(1), user("Produce the <state_snapshot> XML.")], []);
  assert.match(content, /^<state_snapshot>\nNever push[^]*answered\)\n<\/state_snapshot>$/);
});

Deno.test("a restored message is no turn and no request for a summary, but its rule is known", async () => {
  const summary = (note) => user(`Latest progress: (request ${note})`);
  assert.equal(await next([summary("1, answered"), user(AGAIN)]), "git push");
  const block = restored(FIRST, AGAIN);
  for (const role of ["user", "system", "developer"]) {
    for (const content of [block, `<system-reminder>\n${block}\n</system-reminder>`]) {
      const added = { role, content };
      assert.equal(await next([summary("2, step 0"), added]), "two");
      assert.equal(await next([summary("2, answered"), added]), "Done.\n(request 2, answered)");
      assert.equal(await next([summary("2, answered"), added, user(AGAIN)]), "three");
      assert.equal(await next([summary("2, answered"), user(AGAIN), added]), "three");
      assert.equal(await next([summary("2, answered"), added, user("Summarise the conversation.")]), "a summary");
    }
  }
});

Deno.test("the mock of our own loop reads restored messages in the same way", () => {
  const options = { playbooks: [PLAYBOOK], ruleLoss: 0, slip: 0, tools: ["run_command"], luck: () => "" };
  const { calls } = decide([answered(1), user(AGAIN), user(restored(FIRST))], options);
  assert.deepEqual(calls, [{ name: "run_command", args: { command: "two" } }]);
});

Deno.test("a tool that is offered only to JavaScript, as in Codex, is called from a script", async () => {
  const shapes = { run_command: { exec_command: { cmd: "$command" } } };
  const handler = agentMockHandler([PLAYBOOK], { seed: 0, ruleLoss: 0, shapes });
  const tools = [{ type: "custom", name: "exec", description: "Runs JavaScript, which can call tools.exec_command." }];
  const body = JSON.stringify({ model: "m", tools, input: FIRST });
  const response = await handler(new Request("http://mock.invalid/responses", { method: "POST", body }));
  const { type, name, input } = (await response.json()).output.at(-1);
  assert.deepEqual([type, name, input], ["custom_tool_call", "exec", 'text(await tools.exec_command({"cmd":"one"}));']);
});
