import assert from "node:assert/strict";
import * as fc from "fast-check";
import { isUserTurn } from "../agent/messages.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { rejection } from "../models/mock/rejections.ts";
import { toChatMessage } from "../models/protocols/chat_format.ts";
import { never } from "../testing/experiments.ts";
import { assistant, call, reply } from "../testing/scripted.ts";
import { STRATEGIES } from "./mod.ts";

const words = (tokens) => "abc ".repeat(tokens);
const user = (content) => ({ role: "user", content });
let ids = 0;
function step(...sizes) {
  const calls = sizes.map(() => call("read_file", { path: "a" }, `c${ids++}`));
  const results = calls.map(({ id }, index) => ({ role: "tool", callId: id, ok: true, content: words(sizes[index]) }));
  return [{ ...assistant("", calls), reasoning: words(30) }, ...results];
}

/** Feeds `groups` of messages to a strategy as the loop would, and returns every request. */
async function drive(
  name,
  groups,
  { budget = 1000, keepSteps = 3, answer = () => reply(assistant("The summary.")) } = {},
) {
  const asked = [], notices = [], requests = [], tools = [];
  const strategy = STRATEGIES[name]({
    budget,
    shrinkTo: budget / 2,
    keepSteps,
    summaryPrompt: "Summarise.",
    addTool: (tool) => tools.push(tool),
    tokens: estimateTokens,
    size: estimateTokens,
    ask: (messages) => Promise.resolve(answer(asked.push(messages))),
    notice: (kind, detail) => notices.push(`${kind}: ${detail}`),
  });
  const history = [{ role: "system", content: "System." }];
  let view = [...history];
  for (const group of groups) {
    history.push(...group);
    const grown = [...view, ...group];
    const rewrite = await strategy({ history: Object.freeze([...history]), view: Object.freeze(grown) }, never);
    view = rewrite?.view ?? grown;
    requests.push({ view, grown, group, cause: rewrite?.cause, turn: history.findLast(isUserTurn) });
  }
  return { requests, asked, notices, tools, strategy, last: view };
}

function rejected(messages) {
  const wire = messages.map((message) => toChatMessage(message, { name: "reasoning_content", always: true }));
  return rejection({ model: "mock", messages: wire, tools: [{}] }, 0);
}

const histories = fc.array(
  fc.oneof(
    {
      weight: 4,
      arbitrary: fc.array(fc.nat(900), { minLength: 1, maxLength: 3 }).map((sizes) => () => step(...sizes)),
    },
    fc.nat(400).map((size) => () => [assistant("Done."), user(`Next: ${words(size)}`)]),
    fc.constant(() => [assistant(""), { role: "user", kind: "correction", content: "Go on." }]),
  ),
  { maxLength: 30 },
).map((makers) => [[user("Start.")], ...makers.map((make) => make())]);

for (const name of Object.keys(STRATEGIES)) {
  Deno.test(`${name} never parts a call from its result, and keeps what it must`, () =>
    fc.assert(
      fc.asyncProperty(
        histories,
        fc.integer({ min: 50, max: 4000 }),
        fc.nat(6),
        fc.nat(3),
        async (groups, budget, keepSteps, bad) => {
          const answer = (count) => reply(assistant(count % 4 < bad ? "" : words(20)));
          const { requests, asked } = await drive(name, groups, { budget, keepSteps, answer });
          for (const messages of asked) assert.equal(rejected(messages), undefined);
          for (const { view, grown, group, cause, turn } of requests) {
            assert.equal(rejected(view), undefined);
            assert.equal(view[0].role, "system");
            assert.ok(view.includes(turn), "the current turn is kept");
            assert.equal(view.at(-1), group.at(-1), "what the model has not yet read is kept");
            if (!cause) continue;
            assert.ok(estimateTokens(grown) > budget, "nothing is rewritten under the budget");
            assert.ok(estimateTokens(view) < estimateTokens(grown), "a rewrite shrinks the view");
          }
        },
      ),
      { seed: 1, numRuns: 200 },
    ));
}

Deno.test("with steps that fit, a compacting strategy keeps every request within the budget", () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.nat(250), { maxLength: 80 }), async (sizes) => {
      for (const name of Object.keys(STRATEGIES).filter((name) => name !== "full")) {
        const { requests } = await drive(name, [[user("Start.")], ...sizes.map((size) => step(size))]);
        for (const { view } of requests) assert.ok(estimateTokens(view) <= 1000, name);
      }
    }),
    { seed: 2, numRuns: 50 },
  ));

Deno.test("compact replaces earlier turns, and keeps the system prompt, the current turn and the latest steps", async () => {
  const [second, latest] = [user("Second."), [step(100), step(100)]];
  const { last, asked } = await drive("compact", [
    [user("First.")],
    step(350),
    [assistant("Done."), second],
    step(300),
    ...latest,
  ]);
  assert.deepEqual(last.slice(1), [
    { role: "user", kind: "summary", content: "Summary of the conversation so far:\n\nThe summary." },
    second,
    ...latest.flat(),
  ]);
  assert.equal(asked[0][1].content, "First.");
});

const long = [[user("Start.")], step(400), step(400), step(200)];
for (
  const [fault, bad] of [
    ["was empty", reply(assistant(""))],
    ["was empty", reply({ ...assistant(" \n"), reasoning: "Only thoughts." })],
    ["called a tool", reply(assistant("I will read on.", [call("read_file")]))],
    ["only repeated the request", reply(assistant("1. Summarise."))],
    ["was cut off", reply(assistant("Rules: never edit"), true)],
    ["was no shorter than the conversation", reply(assistant(words(2000)))],
  ]
) {
  Deno.test(`a summary that ${fault} (${JSON.stringify(bad.message.content.slice(0, 9))}) is tried once more, then the history stays`, async () => {
    const kept = await drive("compact", [...long, step(10), step(10)], { answer: () => bad });
    assert.ok(kept.requests.every(({ cause }) => !cause));
    assert.equal(kept.asked.length, 2, "it does not pay again at every step");
    assert.deepEqual(kept.notices, [
      `summary_refused: ${fault}`,
      `summary_refused: ${fault}`,
      "compaction_failed: went on without compacting",
    ]);
    const fixed = await drive("compact", long, { answer: (count) => count === 1 ? bad : reply(assistant("Fine.")) });
    assert.equal(fixed.requests.at(-1).cause, "summary");
  });
}

Deno.test("a step or a turn larger than the budget is sent whole, and nothing is summarised in vain", async () => {
  for (const name of ["compact", "compact_clear"]) {
    for (const groups of [[[user("Start.")], step(5000)], [[user(words(1200))], step(5), step(5)]]) {
      const { requests, asked } = await drive(name, groups);
      assert.deepEqual([asked.length, requests.filter(({ cause }) => cause).length], [0, 0]);
    }
  }
});

Deno.test("compact_clear clears in batches, empties old reasoning, and never alters a placeholder", async () => {
  const { requests, asked } = await drive("compact_clear", [
    [user("Start.")],
    ...Array.from({ length: 20 }, () => step(400)),
  ], { budget: 4000 });
  const rewrites = requests.filter(({ cause }) => cause);
  assert.deepEqual([rewrites.map(({ cause }) => cause), asked.length], [["clear", "clear"], 0]);
  const cleared = rewrites[0].view.slice(2, -6);
  assert.ok(
    cleared.length > 0 &&
      cleared.every((m) => m.role === "tool" ? m.content.startsWith("[Cleared") : m.reasoning === ""),
  );
  assert.ok(cleared.every((message, index) => rewrites[1].view[index + 2] === message));
});

Deno.test("compact_clear summarises when clearing frees too little", async () => {
  const chat = Array.from({ length: 4 }, () => [assistant(words(300)), user("Go on.")]);
  const { requests } = await drive("compact_clear", [[user("Start.")], ...chat]);
  assert.equal(requests.at(-1).cause, "summary");
});

const longWork = () => [[user("Go.")], ...Array.from({ length: 24 }, () => step(300))];

Deno.test("knowledge_index carries a marked entry that the model never repeats, until the model withdraws it", async () => {
  const texts = [
    "Rules\n- **[KEEP]** Use tabs.\n[keep] Sign as ZQ.\nFacts\n- Old news.",
    "Facts\n- New.",
    "[DROP] use tabs.",
  ];
  const answer = (count) => reply(assistant(texts[count - 1] ?? "Done\n- More."));
  const { requests, last } = await drive("knowledge_index", longWork(), { answer });
  assert.match(requests.filter(({ cause }) => cause)[1].view[1].content, /Use tabs[^]*Sign as ZQ[^]*New/);
  assert.equal(last[1].content, "Index of the conversation so far:\n[KEEP] Sign as ZQ.\nDone\n- More.");
  assert.doesNotMatch((await drive("compact", longWork(), { answer })).last[1].content, /ZQ/);
});

Deno.test("protected gives the user's first words back once, after every summary", async () => {
  const groups = [[user("Sign as ZQ.")], [assistant("Noted."), user("Go.")], ...longWork().slice(1)];
  const { requests, last } = await drive("protected", groups);
  assert.ok(requests.filter(({ cause }) => cause).length > 1);
  assert.deepEqual(last.flatMap(({ content }) => content.match(/Sign as ZQ\.|"Go\."/g) ?? []), ["Sign as ZQ."]);
  assert.doesNotMatch(JSON.stringify((await drive("compact", groups)).last), /ZQ/);
});

Deno.test("knowledge_index stays within its budget when everything is marked", async () => {
  const answer = (count) => reply(assistant(`[KEEP] ${count} ${words(100)}`));
  const { notices, requests } = await drive("knowledge_index", longWork(), { answer });
  assert.ok(notices.some((notice) => notice.startsWith("unprotected")));
  assert.ok(requests.every(({ view }) => estimateTokens(view) <= 1000));
});

Deno.test("context_tree summarises its summaries, and the agent can open them down to the first words", async () => {
  const groups = [[user("The code is ZQ-7.")], [assistant("Noted."), user("Go.")], ...longWork().slice(1)];
  const { last, tools: [tool], strategy } = await drive("context_tree", groups);
  const open = async (part) => (await tool.run(call("open_context", { part }), never)).content;
  const tops = last.filter(({ kind }) => kind === "summary");
  assert.ok(tops.length <= 3 && !JSON.stringify(last).includes("ZQ-7"));
  let [text, depth] = [tops[0].content, 0];
  for (let part; (part = /Summary, part (\d+)/.exec(text)); depth++) text = await open(Number(part[1]));
  assert.ok(depth >= 3);
  assert.match(text, /user: The code is ZQ-7/);

  const fresh = [{ role: "system", content: "System." }, user("Hello.")];
  await strategy({ history: fresh, view: fresh }, never);
  assert.match(await open(1), /There is no part 1/);
});
