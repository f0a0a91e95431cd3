import assert from "node:assert/strict";
import { asAnthropic } from "../../testing/anthropic.ts";
import { experiment } from "../../testing/experiments.ts";
import { asOpenAi } from "../../testing/openai.ts";
import { ask, HELLO } from "../../testing/requests.ts";
import { delta, events, standIn } from "../../testing/stand_in.ts";
import { ruleTask, taskOf } from "../../testing/tasks.ts";
import { eventText } from "../../testing/translate.ts";
import { mockHandler } from "../mock/server.ts";

const sol = { backend: "openai", model: "gpt-6.2-sol" };
const hi = () => events(delta({ content: "Hi" }, "stop"));
const tools = [{ name: "f", description: "", parameters: { type: "object" } }];
const whole = (response) => () => new Response(eventText([{ type: `response.${response.status}`, response }]));
const reasoning = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "secret of rs_1" };

Deno.test("each OpenAI model gets a protocol on which it takes tools, unless the arm chooses", async () => {
  for (
    const [model, options, path] of [
      ["gpt-6.2-sol", {}, "responses"],
      ["gpt-6.3-astra", { reasoning_effort: "high" }, "responses"],
      ["gpt-5-pro", {}, "responses"],
      ["gpt-6-luna", {}, "completions"],
      ["gpt-6-luna", { thinking: true }, "responses"],
      ["gpt-6.1-terra", { reasoning_effort: "low" }, "responses"],
      ["gpt-6.1-terra", { reasoning_effort: "none" }, "completions"],
      ["gpt-4o", {}, "completions"],
      ["gpt-4o", { api: "responses" }, "responses"],
    ]
  ) {
    const { error, sent: [{ url, body }] } = await ask(asOpenAi(hi), { backend: "openai", model, options, tools });
    assert.deepEqual([model, error, url.split("/").at(-1)], [model, undefined, path]);
    assert.match(body.prompt_cache_key, /^\w{16}$/);
  }
});

Deno.test("output items go back in their order, with their ids and phases", async () => {
  const text = { type: "output_text", text: "Looking.", annotations: [] };
  const output = [
    reasoning,
    { type: "message", id: "msg_1", role: "assistant", status: "completed", phase: "commentary", content: [text] },
    { type: "function_call", id: "fc_1", call_id: "c", name: "f", arguments: '{"x":1}' },
  ];
  const usage = { input_tokens: 10, output_tokens: 900, output_tokens_details: { reasoning_tokens: 800 } };
  const { reply } = await ask(whole({ status: "completed", output, usage }), sol);
  assert.deepEqual([reply.usage.output, reply.message.hiddenTokens], [900, 800]);
  const messages = [...HELLO, reply.message, { role: "tool", callId: "c", ok: true, content: "2" }];
  const { error, sent: [{ body }] } = await ask(asOpenAi(hi), { ...sol, messages });
  assert.deepEqual([error, body.store], [undefined, false]);
  assert.deepEqual(body.input.slice(1), [...output, { type: "function_call_output", call_id: "c", output: "2" }]);
});

Deno.test("reasoning that nothing follows, or that came with no content, is not sent back", async () => {
  const message = { type: "message", id: "msg_1", content: [{ type: "output_text", text: "A" }] };
  for (
    const response of [
      { status: "incomplete", incomplete_details: { reason: "max_output_tokens" }, output: [reasoning] },
      { status: "completed", output: [{ ...reasoning, encrypted_content: null }, message] },
    ]
  ) {
    const { reply } = await ask(whole(response), sol);
    const { error } = await ask(asOpenAi(hi), { ...sol, messages: [...HELLO, reply.message, ...HELLO] });
    assert.deepEqual([reply.cutOff, error], [response.status === "incomplete", undefined]);
  }
});

Deno.test("text that ReAct has trimmed still follows its reasoning", async () => {
  const output = [reasoning, { type: "message", id: "msg_1", content: [{ type: "output_text", text: "Action: f\n" }] }];
  const { reply } = await ask(whole({ status: "completed", output }), sol);
  const messages = [...HELLO, { ...reply.message, content: "Action: f" }, ...HELLO];
  const { error, sent: [{ text }] } = await ask(asOpenAi(hi), { ...sol, messages });
  assert.deepEqual([error, text.includes("secret of rs_1")], [undefined, true]);
});

Deno.test("a refusal and an overflow inside a response are told apart from a fault", async () => {
  const output = [{ type: "message", content: [{ type: "refusal", refusal: "No." }] }];
  assert.equal((await ask(whole({ status: "completed", output }), sol)).reply.refused, true);
  const failed = async (error) => (await ask(whole({ status: "failed", error }), sol)).error;
  assert.equal((await failed({ code: "context_length_exceeded", message: "Too much." })).stop, "overflow");
  assert.equal((await failed({ code: "server_error", message: "Oops" })).remedy, "retry");
});

Deno.test("a whole experiment ends the same over all three protocols", async () => {
  const task = taskOf(ruleTask());
  const run = async (config, wrap) => {
    await using server = standIn(wrap(mockHandler([task.playbook], { seed: 0, ruleLoss: 1 })));
    const strategies = ["full", "compact", "compact_clear", "pinned"];
    const { records } = await experiment([task], {
      ...config,
      base_url: server.url,
      runs: 1,
      context_budget: [2000],
      strategies,
    });
    const outcomes = records.map(({ arm, verdict, steps }) => [arm, verdict, steps].join()).sort();
    return { outcomes, requests: server.requests };
  };
  const { outcomes } = await run({ backend: "deepseek" }, (handler) => handler);
  assert.ok(outcomes.every((line) => line.includes(",pass,")));
  assert.deepEqual((await run({ backend: "anthropic" }, asAnthropic)).outcomes, outcomes);
  const responses = await run(sol, (handler) => asOpenAi(handler, { thinks: true }));
  assert.deepEqual(responses.outcomes, outcomes);
  assert.ok(responses.requests.some(({ text }) => text.includes("secret of rs_")));
  assert.equal(new Set(responses.requests.map(({ body }) => body.prompt_cache_key)).size, 4);
});
