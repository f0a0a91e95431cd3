import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { estimateTokens } from "../../agent/tokens.ts";
import { BUILT_IN } from "../../context/extensions.ts";
import { traceOf } from "../../results/read.ts";
import { asAnthropic, THINKING_TOKENS } from "../../testing/anthropic.ts";
import { experiment, never } from "../../testing/experiments.ts";
import { ask, HELLO } from "../../testing/requests.ts";
import { assistant, call } from "../../testing/scripted.ts";
import { delta, events, standIn } from "../../testing/stand_in.ts";
import { ruleTask, taskOf } from "../../testing/tasks.ts";
import { eventText } from "../../testing/translate.ts";
import { connect } from "../connect.ts";
import { endpointOf } from "../endpoint.ts";
import { mockHandler } from "../mock/server.ts";

const backend = "anthropic";
const hi = () => events(delta({ content: "Hi" }, "stop"));
const start = (usage = {}) => ({
  type: "message_start",
  message: { model: "m", usage: { ...usage, output_tokens: 1 } },
});
const end = (stop_reason = "end_turn") => ({
  type: "message_delta",
  delta: { stop_reason },
  usage: { output_tokens: 500, input_tokens: null },
});
const open = (index, content_block) => ({ type: "content_block_start", index, content_block });
const piece = (index, delta) => ({ type: "content_block_delta", index, delta });
const thinking = (index, text, signature) => [
  open(index, { type: "thinking", thinking: "", signature: "" }),
  piece(index, { type: "thinking_delta", thinking: text }),
  piece(index, { type: "signature_delta", signature }),
];
const native = (...all) => () => new Response(eventText(all));
const result = (callId, ok = true) => ({ role: "tool", callId, ok, content: "x" });

Deno.test("the input count includes the cache's part, and one-hour writes are told apart", async () => {
  const usage = {
    input_tokens: 20,
    cache_read_input_tokens: 900,
    cache_creation_input_tokens: 80,
    cache_creation: { ephemeral_5m_input_tokens: 30, ephemeral_1h_input_tokens: 50 },
  };
  const { reply, sent } = await ask(native(start(usage), end()), { backend, options: { cache_ttl: "1h" } });
  assert.deepEqual(reply.usage, { prompt: 1000, cached: 900, written: 80, written_1h: 50, output: 500 });
  assert.deepEqual(sent[0].body.messages[0].content[0].cache_control, { type: "ephemeral", ttl: "1h" });
});

Deno.test("results share a message, no message is empty, and three breakpoints are set", async () => {
  const messages = [
    { role: "system", content: "S" },
    { role: "user", content: "1" },
    assistant(""),
    { role: "user", content: "2" },
    assistant("", [call("a"), call("b")]),
    result("a"),
    result("b", false),
  ];
  const { reply, sent: [{ body }] } = await ask(asAnthropic(hi), { backend, messages });
  assert.equal(reply.message.content, "Hi");
  assert.deepEqual(body.messages[4].content.map(({ is_error }) => is_error), [false, true]);
  const contents = [body.system, ...body.messages.map(({ content }) => content)];
  assert.deepEqual(contents.map((content) => +("cache_control" in content.at(-1))), [1, 0, 0, 1, 0, 1]);
});

Deno.test("thinking goes back unchanged and in its place, also from a stored trace, and to no other protocol", async () => {
  const redacted = { type: "redacted_thinking", data: "secret" };
  const stream = native(
    start(),
    ...thinking(0, "Hm.", "first"),
    open(1, { type: "text", text: "" }),
    piece(1, { type: "text_delta", text: "One." }),
    open(2, { type: "tool_use", id: "a", name: "f", input: {} }),
    piece(2, { type: "input_json_delta", partial_json: '{"x": 1}' }),
    ...thinking(3, "", "second"),
    open(4, redacted),
    open(5, { type: "text", text: "Two." }),
    end(),
  );
  const { reply } = await ask(stream, { backend });
  const messages = [...HELLO, JSON.parse(JSON.stringify(reply.message)), result("a")];
  assert.deepEqual((await ask(stream, { backend, messages })).sent[0].body.messages[1].content, [
    { type: "thinking", thinking: "Hm.", signature: "first" },
    { type: "text", text: "One." },
    { type: "tool_use", id: "a", name: "f", input: { x: 1 } },
    { type: "thinking", thinking: "", signature: "second" },
    redacted,
    { type: "text", text: "Two." },
  ]);
  assert.doesNotMatch((await ask(hi, { messages })).sent[0].text, /first|secret/);
});

Deno.test("thinking that was cut off before its signature is not sent back", async () => {
  const { reply } = await ask(native(start(), ...thinking(0, "Hm", "").slice(0, 2), end("max_tokens")), { backend });
  const { error } = await ask(asAnthropic(hi), { backend, messages: [...HELLO, reply.message, ...HELLO] });
  assert.deepEqual([reply.cutOff, error], [true, undefined]);
});

Deno.test("thinking with no text counts by the output that it took", async () => {
  const { reply } = await ask(native(start({ input_tokens: 9 }), ...thinking(0, "", "s"), end()), { backend });
  assert.ok(Math.abs(estimateTokens([reply.message]) - 500) < 10);
});

Deno.test("silent thinking is no stall, and silence after it is", async () => {
  const slow = (before) => () => {
    const parts = async function* () {
      yield eventText([start(), ...before]);
      await sleep(1500);
      yield eventText([piece(1, { type: "text_delta", text: "Hi" }), end()]);
    };
    return new Response(ReadableStream.from(parts()).pipeThrough(new TextEncoderStream()));
  };
  const opened = thinking(0, "", "s").slice(0, 1);
  const [silent, stalled] = await Promise.all([opened, [...opened, { type: "content_block_stop", index: 0 }]].map(
    (before) => ask(slow(before), { backend, stallSeconds: 0.5 }),
  ));
  assert.equal(silent.reply.message.content, "Hi");
  assert.match(stalled.error.message, /sent nothing/);
});

Deno.test("whatever is edited or removed between requests, no thinking is rejected, and valid thinking is kept", async () => {
  const handler = asAnthropic(hi, { thinks: true });
  const change = fc.tuple(fc.constantFrom("none", "edit", "remove", "unthink", "tools"), fc.nat());
  const property = fc.asyncProperty(fc.array(change, { maxLength: 8 }), async (changes) => {
    const sent = [];
    const record = async (request) => {
      sent.push(await request.clone().text());
      return handler(request);
    };
    const model = connect(endpointOf({ backend }, () => undefined), {}, { handler: record });
    const messages = [{ role: "system", content: "S" }];
    let tools = [];
    for (const [step, [kind, number]] of changes.entries()) {
      const at = number % messages.length;
      if (kind === "edit") messages[at] = { ...messages[at], content: `Edited ${step}` };
      if (kind === "remove" && at > 0) messages.splice(at, 1);
      if (kind === "unthink" && messages[at].role === "assistant") messages[at] = assistant(messages[at].content);
      if (kind === "tools") tools = [{ name: `t${step}`, description: "", parameters: {} }];
      messages.push({ role: "user", content: `Turn ${step}` });
      const { message } = await model({ purpose: "agent", messages: [...messages], tools, signal: never });
      const last = messages.at(-2).opaque?.anthropic[0].value.block.signature;
      if (kind === "none" && last) assert.ok(sent.at(-1).includes(last));
      messages.push(message);
    }
    assert.equal(sent.length, changes.length);
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

Deno.test("every strategy and choice of tools works with bound thinking, and clearing removes it", async () => {
  const task = taskOf(ruleTask());
  const claude = asAnthropic(mockHandler([task.playbook], { seed: 0, ruleLoss: 0 }), { thinks: true });
  const statuses = new Set();
  await using server = standIn(async (request) => {
    const response = await claude(request);
    statuses.add(response.status);
    return response;
  });
  const results = await experiment([task], {
    backend,
    base_url: server.url,
    runs: 1,
    context_budget: [3000],
    strategies: [...Object.keys(BUILT_IN.strategies), "select_tools", "react"],
  });
  assert.deepEqual([...statuses], [200]);
  assert.deepEqual(results.records.filter(({ stop }) => stop !== "done"), []);
  const recordOf = (name) => results.records.find(({ arm }) => arm === name);
  assert.ok(recordOf("compact").compactions > 0);
  const trace = traceOf(recordOf("compact_clear"), results);
  const first = trace.find(({ message }) => message?.role === "assistant").message;
  assert.ok(first.hiddenTokens >= THINKING_TOKENS);
  const cleared = trace.find(({ cause }) => cause === "clear").view.find(({ role }) => role === "assistant");
  assert.deepEqual([cleared.hiddenTokens, cleared.opaque], [undefined, undefined]);
});

Deno.test("stored thinking with no record of its prefix is dropped once the server rejects it", async () => {
  const old = { ...assistant("Yes"), opaque: { thinking: [{ type: "thinking", thinking: "", signature: "old" }] } };
  await using server = standIn(asAnthropic(hi));
  const model = connect(endpointOf({ backend, base_url: server.url }, () => undefined), {}, {});
  const request = { purpose: "agent", messages: [...HELLO, old, ...HELLO], tools: [], signal: never };
  await model(request);
  await model(request);
  assert.deepEqual(server.requests.map(({ text }) => text.includes('"old"')), [true, false, false]);
});
