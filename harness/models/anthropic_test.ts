import assert from "node:assert/strict";
import { asAnthropic } from "../testing/anthropic.ts";
import { experiment, never } from "../testing/experiments.ts";
import { assistant, call } from "../testing/scripted.ts";
import { delta, events, standIn } from "../testing/stand_in.ts";
import { ruleTask, taskOf } from "../testing/tasks.ts";
import { connect, endpointOf } from "./endpoint.ts";
import { mockHandler } from "./mock/server.ts";
import { costOf } from "./prices.ts";

async function ask(backend, respond, messages = [{ role: "user", content: "Hi" }]) {
  await using server = standIn(respond);
  const model = connect(endpointOf({ backend, base_url: server.url }, () => undefined), {}, { apiKey: "sk-test-key" });
  return { ...await model({ purpose: "agent", messages, tools: [], signal: never }), body: server.requests[0].body };
}

/** A stream in Anthropic's own shape, with the input counts at its start and the output count at its end. */
function native(usage, ...middle) {
  const all = [{ type: "message_start", message: { model: "m", usage: { ...usage, output_tokens: 1 } } }, ...middle, {
    type: "message_delta",
    delta: { stop_reason: "end_turn" },
    usage: { output_tokens: 50, input_tokens: null },
  }];
  return () =>
    new Response(all.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""), {
      headers: { "content-type": "text/event-stream" },
    });
}

Deno.test("100 fresh and 900 cached tokens count and cost the same in both protocols, and a cache write costs more", async () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 50, prompt_tokens_details: { cached_tokens: 900 } };
  const theirs = await ask("openai", () => events(delta({ content: "Hi" }, "stop"), { choices: [], usage }));
  const ours = await ask(
    "anthropic",
    native({ input_tokens: 100, cache_read_input_tokens: 900, cache_creation_input_tokens: 0 }),
  );
  const { prices } = endpointOf({ backend: "anthropic" }, () => undefined);
  assert.deepEqual([ours.usage, theirs.usage], Array(2).fill({ prompt: 1000, cached: 900, output: 50 }));
  assert.equal(costOf(ours.usage, prices), 0.000044);
  const writing = await ask(
    "anthropic",
    native({ input_tokens: 20, cache_read_input_tokens: 900, cache_creation_input_tokens: 80 }),
  );
  assert.deepEqual([writing.usage.prompt, costOf(writing.usage, prices)], [1000, 0.000046]);
});

Deno.test("signed thinking goes back unchanged, results share a message, and three breakpoints are set", async () => {
  const blocks = [{ type: "thinking", thinking: "Hm.", signature: "signed" }, {
    type: "redacted_thinking",
    data: "secret",
  }];
  const { message } = await ask(
    "anthropic",
    native(
      {},
      { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "", signature: "" } },
      { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "Hm." } },
      { type: "content_block_delta", index: 0, delta: { type: "signature_delta", signature: "signed" } },
      { type: "content_block_start", index: 1, content_block: blocks[1] },
    ),
  );
  const results = ["a", "b"].map((callId) => ({ role: "tool", callId, ok: callId === "a", content: "x" }));
  const history = [
    { role: "system", content: "S" },
    { role: "user", content: "1" },
    assistant(""),
    { role: "user", content: "2" },
    { ...message, calls: [call("a"), call("b")] },
    ...results,
  ];
  const { body } = await ask("anthropic", asAnthropic(() => events(delta({ content: "Hi" }, "stop"))), history);
  assert.deepEqual(body.messages[3].content.slice(0, 2), blocks);
  assert.deepEqual(body.messages[4].content.map(({ is_error }) => is_error), [false, true]);
  assert.deepEqual(
    [body.system, ...body.messages.map(({ content }) => content)].map((content) =>
      +("cache_control" in content.at(-1))
    ),
    [1, 0, 0, 1, 0, 1],
  );
  assert.ok(!JSON.stringify((await ask("openai", () => events(delta({}, "stop")), history)).body).includes("signed"));
});

Deno.test("a whole experiment ends the same over both protocols", async () => {
  const task = taskOf(ruleTask());
  const outcomes = async (backend, wrap) => {
    await using server = standIn(wrap(mockHandler([task.playbook], { seed: 0, ruleLoss: 1 })));
    const { records } = await experiment([task], {
      backend,
      base_url: server.url,
      runs: 1,
      context_budget: [2000],
      strategies: ["full", "compact", "pinned"],
    });
    return records.map(({ arm, verdict, steps, constraints }) =>
      [arm, verdict, steps, constraints.map((rule) => [rule.recalled, rule.behaviour])].join()
    ).sort();
  };
  const expected = await outcomes("deepseek", (handler) => handler);
  assert.deepEqual(await outcomes("anthropic", asAnthropic), expected);
  assert.ok(expected.every((line) => line.includes(",pass,")));
});
