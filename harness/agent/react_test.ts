import assert from "node:assert/strict";
import * as fc from "fast-check";
import { configSchema } from "../experiment/settings.ts";
import { mockHandler } from "../models/mock/server.ts";
import { experiment, never } from "../testing/experiments.ts";
import { assistant, reply } from "../testing/scripted.ts";
import { delta, events, standIn } from "../testing/stand_in.ts";
import { ruleTask, taskOf } from "../testing/tasks.ts";
import { reacting } from "./react.ts";
import { readReact } from "./react_parser.ts";

const TOOLS = [{ name: "calc", description: "", parameters: { required: ["text"] } }];

Deno.test("an action is read in the forms that models write", async () => {
  for (
    const text of [
      'Thought: t\nAction: calc\nAction Input: {"text": "1+1"}',
      "**Thought:** t\r\n**Action:** `Calc`\r\n**Action Input:**\r\n```json\n{'text': '1+1',}\n```",
      "thought 1： t\naction 1： calc\naction_input 1： 1+1",
      'Action: calc Action Input: "1+1"',
      "Action: calc[1+1]",
      "Thought: a sum before the final answer: let me see.\nAction: calc\nAction Input: 1+1",
      'calc({"text": "1+1"}).',
      'Action: calc\nAction Input: {text: "1+1"} and then I will see\nObservation: 3\nFinal Answer: 3',
    ]
  ) {
    const { action, final, text: kept } = await readReact(text, TOOLS);
    assert.deepEqual([action, final], [{ name: "calc", arguments: '{"text":"1+1"}' }, false], text);
    assert.doesNotMatch(kept, /Observation/);
  }
  const half = await readReact('Action: calc\nAction Input: {"text": "1+', TOOLS);
  assert.equal(half.action.arguments, '{"text": "1+');
});

Deno.test("the final answer is read alone, and text with no label is not an answer", async () => {
  for (
    const [text, said] of [
      ["Thought: maybe 7\nFinal Answer: 8", "8"],
      ["Action: None\nI am done. **Final answer:** one\ntwo", "one\ntwo"],
      ["Final Answer: a plan\nAction: call Bob\nThought: more\nFinal Answer: 9", "a plan\nAction: call Bob"],
      ["It is 8.", undefined],
      ["Thought: 8\nFinal Answer:", undefined],
    ]
  ) {
    const read = await readReact(text, TOOLS);
    assert.deepEqual([read.final ? read.said : undefined, read.action], [said, undefined], text);
  }
});

Deno.test("any JSON arguments come through as they were", async () => {
  const value = fc.oneof(
    fc.string(),
    fc.constantFrom("a Final Answer: b", "x\nAction Input: y", "}"),
    fc.integer(),
    fc.boolean(),
  );
  await fc.assert(
    fc.asyncProperty(fc.dictionary(fc.stringMatching(/^[a-z]{1,5}$/), value), async (args) => {
      const { action } = await readReact(`Thought: t\nAction: calc\nAction Input: ${JSON.stringify(args)}`, TOOLS);
      assert.equal(action.arguments, JSON.stringify(args));
    }),
    { seed: 1 },
  );
});

const sum = taskOf({
  "task.yaml": "tools: [calculator]\nprompt: Multiply.\nchecks: [{ name: right, answer: 1234000 }]",
  "playbook.yaml": "turns: [{ steps: [{ calculator: { expression: 1234*1000 } }], answer: '1，234，000' }]",
});

async function scripted(replies, settings) {
  await using server = standIn(() => events(delta({ content: replies.shift() ?? "Hm." }, "stop")));
  const config = {
    backend: "custom",
    model: "m",
    base_url: server.url,
    strategies: "full",
    runs: 1,
    protocol: "react",
  };
  const { records: [record] } = await experiment([sum], configSchema.parse({ ...config, ...settings }));
  return { record, bodies: server.requests.map(({ body }) => body) };
}

Deno.test("a ReAct episode sends only text, asks again, and only ever appends", async () => {
  const { record, bodies } = await scripted([
    "Let me see.",
    "Action: calculator\nAction Input: 1234*1000",
    "Final Answer: 1,234,000",
  ]);
  assert.deepEqual([record.verdict, record.steps, record.answer], ["pass", 3, "1,234,000"]);
  const { messages, tools, stop } = bodies[2];
  assert.deepEqual([tools, stop, messages.at(-1)], [undefined, ["\nObservation:"], {
    role: "user",
    content: "Observation: 1234000",
  }]);
  assert.match(messages[3].content, /could not be read/);
  assert.deepEqual(messages.slice(0, 4), bodies[1].messages);
});

Deno.test("a thought is not graded, and three unreadable replies end the turn", async () => {
  assert.equal((await scripted(["Thought: 1234000\nFinal Answer: Many."])).record.verdict, "fail");
  const { record } = await scripted([]);
  assert.deepEqual([record.stop, record.steps], ["format_error", 3]);
});

Deno.test("the number of examples is a setting", async () => {
  for (const react_examples of [0, 3]) {
    const { bodies } = await scripted(["Final Answer: 1"], { react_examples });
    assert.equal(bodies[0].messages[0].content.split("\nQuestion: ").length - 1, react_examples);
  }
});

Deno.test("ReAct works with compaction and probes", async () => {
  const task = taskOf(ruleTask());
  await using server = standIn(mockHandler([task.playbook], { seed: 0, ruleLoss: 0 }));
  const config = {
    backend: "custom",
    model: "mock",
    base_url: server.url,
    runs: 1,
    protocol: "react",
    context_budget: 2400,
  };
  const { records } = await experiment([task], configSchema.parse(config));
  assert.deepEqual(records.map(({ verdict, compactions }) => [verdict, compactions > 0]), [["pass", false], [
    "pass",
    true,
  ], ["pass", true]]);
  assert.ok(records[1].constraints.every(({ recalled }) => recalled));
  assert.ok(server.requests.every(({ body }) => !body.tools && body.messages.every(({ role }) => role !== "tool")));
});

Deno.test("the recovery rate counts only the episodes that met the injected error, and finds a planted chance", async () => {
  const idle = taskOf({ "task.yaml": "tools: [calculator]\nprompt: Rest.\nchecks: [{ name: a, answer: no }]" }, "idle");
  const arms = {
    baseline: null,
    first: { inject_error: "calculator" },
    text: { inject_error: true, protocol: "react" },
    late: { inject_error: 2 },
  };
  const { summary } = await experiment([sum, idle], configSchema.parse({ arms, runs: 60, mock_slip: 0.3 }));
  const [baseline, first, text, late] = summary.arms.map(({ recovery }) => recovery);
  assert.deepEqual([baseline, late], [undefined, { injected: 0, recovered: 0, rate: null }]);
  for (const { injected, rate } of [first, text]) assert.ok(injected === 60 && Math.abs(rate - 0.7) < 0.15, `${rate}`);
});

Deno.test("a summary that quotes the labels stands whole", async () => {
  const text = "Rule: never edit vendor/.\n- Action: fixed total.ts\nI gave the final answer: 42.";
  const model = reacting(() => Promise.resolve(reply(assistant(text))), { examples: 0 });
  const { message } = await model({ purpose: "summary", messages: [], tools: TOOLS, signal: never });
  assert.deepEqual([message.content, message.calls], [text, []]);
});
