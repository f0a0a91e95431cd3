import assert from "node:assert/strict";
import { rewriteFrom, strategyInput } from "../../plugins/protocol.ts";
import { ask, HELLO } from "../../testing/requests.ts";
import { assistant, call } from "../../testing/scripted.ts";
import { delta, events, refusal } from "../../testing/stand_in.ts";

const hi = () => events(delta({ content: "Hi" }, "stop"));
const result = { role: "tool", callId: "c", ok: true, content: "2" };

/** The reply to these deltas, and how it goes back in the next request. */
async function roundTrip(deltas, asking = {}) {
  const { reply } = await ask(() => events(...deltas.map((item) => delta(item)), delta({}, "stop")), asking);
  const messages = [...HELLO, JSON.parse(JSON.stringify(reply.message)), result];
  return { message: reply.message, back: (await ask(hi, { ...asking, messages })).sent[0].body.messages[1] };
}

Deno.test("content in parts is joined, and its thinking goes back as a part", async () => {
  const thinking = (text) => ({ type: "thinking", thinking: [{ type: "text", text }] });
  const { message, back } = await roundTrip([
    { content: [thinking("Could ")] },
    { content: [thinking("be 42."), { type: "text", text: "It is " }, { type: "reference", reference_ids: [1] }] },
    { content: "36." },
  ]);
  assert.deepEqual([message.reasoning, message.content], ["Could be 42.", "It is 36."]);
  assert.deepEqual(back, {
    role: "assistant",
    content: [thinking("Could be 42."), { type: "text", text: "It is 36." }],
  });
});

Deno.test("reasoning goes back under the name that it came with, and other unknown fields stay out", async () => {
  const { back } = await roundTrip([{ reasoning: "Hm.", channel: "analysis" }, { content: "A" }]);
  assert.deepEqual(back, { role: "assistant", content: "A", reasoning: "Hm." });
});

Deno.test("Gemini's signatures go back on the call and the message, also after a plugin has edited it", async () => {
  const extra_content = { google: { thought_signature: "signed" } };
  const made = { id: "c", type: "function", function: { name: "f", arguments: "{}" }, extra_content };
  const { message, back } = await roundTrip([{ tool_calls: [{ index: 0, ...made }] }, { extra_content }]);
  assert.deepEqual(back, { role: "assistant", content: "", tool_calls: [made], extra_content });

  const conversation = { history: [...HELLO, message, result], view: [...HELLO, message, result] };
  const { view } = JSON.parse(JSON.stringify(strategyInput(conversation, { tokens: () => 1, size: () => 1 })));
  assert.deepEqual(view[1].calls, [call("f", {}, "c")]);
  assert.equal(rewriteFrom(view, { conversation, manifest: {} }), undefined);
  const edited = rewriteFrom(view.with(1, { ...view[1], content: "Edited" }), { conversation, manifest: {} });
  assert.deepEqual((await ask(hi, { messages: edited.view })).sent[0].body.messages[1].tool_calls, [made]);
});

Deno.test("streamed reasoning details are merged into whole blocks", async () => {
  const text = (fields, index = 0) => ({ type: "reasoning.text", index, format: "anthropic-claude-v1", ...fields });
  const encrypted = (data) => ({ type: "reasoning.encrypted", index: 0, data });
  const pieces = [
    text({ text: "One " }),
    text({ text: "two.", signature: null }),
    text({ signature: "a" }),
    text({ text: "Three." }),
    text({ text: "", signature: "b" }),
    text({ text: "Four." }, 1),
    encrypted("x"),
    encrypted("y"),
  ];
  const { back } = await roundTrip(pieces.map((piece) => ({ reasoning_details: [piece] })), { backend: "openrouter" });
  assert.deepEqual(back.reasoning_details, [
    text({ text: "One two.", signature: "a" }),
    text({ text: "Three.", signature: "b" }),
    ...pieces.slice(5),
  ]);
});

Deno.test("Claude behind OpenRouter gets cache marks, and loses thinking that the server rejects", async () => {
  const thought = { ...assistant("", [call("f", {}, "c")]), opaque: { reasoning_details: [{ signature: "stale" }] } };
  const messages = [{ role: "system", content: "S" }, ...HELLO, assistant("A"), ...HELLO, thought, result];
  const raw = JSON.stringify({ error: { message: "messages.1.content.0: Invalid `signature` in `thinking` block" } });
  const claude = async (request) =>
    (await request.text()).includes("stale")
      ? Response.json({ error: { message: "Provider returned error", code: 400, metadata: { raw } } }, { status: 400 })
      : hi();
  const { reply, sent } = await ask(claude, { backend: "openrouter", model: "anthropic/claude-sonnet-5.5", messages });
  assert.equal(reply.message.content, "Hi");
  assert.deepEqual(sent[1].body.messages.map(({ content }) => +!!content[0]?.cache_control), [1, 0, 0, 1, 0, 1]);
  assert.doesNotMatch((await ask(hi, { backend: "openrouter", messages })).sent[0].text, /cache_control/);
});

Deno.test("each way of ending a reply is read", async () => {
  const noOutput = { choices: [], usage: { prompt_tokens: 9, completion_tokens: 0 } };
  const endOf = async (respond, asking) => {
    const { reply, error } = await ask(respond, asking);
    return error ? error.remedy ?? error.stop : reply.refused ? "refused" : reply.cutOff ? "cut off" : "done";
  };
  for (
    const [expected, ...chunks] of [
      ["done", delta({ content: "A" }, "end")],
      ["cut off", delta({ content: "A" }, "length")],
      ["refused", delta({ refusal: "No." }), delta({}, "stop")],
      ["refused", delta({}, "content_filter")],
      ["refused", { choices: [{ finish_reason: "stop", native_finish_reason: "refusal" }] }],
      ["overflow", delta({}, "model_context_window_exceeded")],
      ["overflow", delta({}, "length"), noOutput],
      ["overflow", { choices: [{ error: { code: 400, message: "prompt is too long" } }] }],
      ["retry", delta({ content: "A" }, "network_error")],
    ]
  ) assert.equal(await endOf(() => events(...chunks)), expected, JSON.stringify(chunks));
  assert.equal(await endOf(() => events(delta({}, "length"), noOutput), { maxOutput: 4 }), "cut off");
  assert.equal(await endOf(() => refusal(400, "Filtered by Azure OpenAI's content management policy")), "refusal");
});
