/** A whole reply of the mock's, in each protocol, streamed or not. */
import type { ChatMessage } from "../protocols/chat_format.ts";
import type { Api, Fields } from "../protocols/protocol.ts";

export interface WireReply {
  readonly model: string;
  readonly id: string;
  readonly message: ChatMessage;
  readonly isCutOff: boolean;
  readonly usage: { readonly prompt: number; readonly cached: number; readonly output: number };
}

export const REPLY_WRITERS: Readonly<Record<Api, (reply: WireReply, options: { stream: boolean }) => Response>> = {
  chat: chatReply,
  responses: responsesReply,
  anthropic: anthropicReply,
};

function eventStream(body: string): Response {
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

export function namedEvents(events: readonly (Fields & { type: string })[]): Response {
  return eventStream(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}

/** In DeepSeek's shape: a keep-alive, the reply in pieces, and usage on the finishing chunk. */
function chatReply(
  { model, id, message, isCutOff, usage: counts }: WireReply,
  { stream }: { stream: boolean },
): Response {
  const { reasoning_content: reasoning = "", content, tool_calls: calls = [] } = message;
  const usage = {
    prompt_tokens: counts.prompt,
    completion_tokens: counts.output,
    total_tokens: counts.prompt + counts.output,
    prompt_cache_hit_tokens: counts.cached,
    prompt_cache_miss_tokens: counts.prompt - counts.cached,
    prompt_tokens_details: { cached_tokens: counts.cached },
  };
  const finish_reason = isCutOff ? "length" : calls.length > 0 ? "tool_calls" : "stop";
  if (!stream) {
    const choices = [{ index: 0, message, finish_reason }];
    const system_fingerprint = "simulated";
    return Response.json({ id, object: "chat.completion", created: 0, model, system_fingerprint, choices, usage });
  }
  const deltas = [
    { role: "assistant", content: null, reasoning_content: reasoning.slice(0, 20) },
    { reasoning_content: reasoning.slice(20) },
    { content, reasoning_content: null },
    ...calls.flatMap(({ id, type, function: call }, index) => [
      { tool_calls: [{ index, id, type, function: { name: call.name, arguments: call.arguments.slice(0, 5) } }] },
      { tool_calls: [{ index, function: { arguments: call.arguments.slice(5) } }] },
    ]),
  ];
  const chunks = [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { model, system_fingerprint: "simulated", choices: [{ index: 0, delta: {}, finish_reason }], usage },
  ];
  return eventStream(
    `: keep-alive\n\n${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("")}data: [DONE]\n\n`,
  );
}

function responsesReply({ model, id, message, usage }: WireReply, { stream }: { stream: boolean }): Response {
  const part = { type: "output_text", text: message.content ?? "", annotations: [] };
  const said = { type: "message", id: `msg_${id}`, role: "assistant", status: "completed", content: [part] };
  const calls = (message.tool_calls ?? []).map(({ id, function: { name, arguments: text } }) => {
    const isJson = text.startsWith("{");
    const own = isJson ? { type: "function_call", arguments: text } : { type: "custom_tool_call", input: text };
    return { id: `${isJson ? "fc" : "ctc"}_${id}`, call_id: id, status: "completed", name, ...own };
  });
  const about = { id: `resp_${id}`, object: "response", created_at: 0, model };
  const response = {
    ...about,
    status: "completed",
    output: [said, ...calls],
    usage: {
      input_tokens: usage.prompt,
      input_tokens_details: { cached_tokens: usage.cached },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: usage.prompt + usage.output,
    },
  };
  if (!stream) return Response.json(response);
  const inText = { item_id: said.id, output_index: 0, content_index: 0 };
  const events = [
    { type: "response.created", response: { ...about, status: "in_progress", output: [] } },
    { type: "response.output_item.added", output_index: 0, item: { ...said, content: [] } },
    { type: "response.content_part.added", ...inText, part: { ...part, text: "" } },
    { type: "response.output_text.delta", ...inText, delta: part.text },
    { type: "response.output_item.done", output_index: 0, item: said },
    ...calls.flatMap((item, index) => [
      ...item.arguments === undefined ? [{ type: "response.output_item.added", output_index: index + 1, item }] : [
        { type: "response.output_item.added", output_index: index + 1, item: { ...item, arguments: "" } },
        {
          type: "response.function_call_arguments.delta",
          item_id: item.id,
          output_index: index + 1,
          delta: item.arguments,
        },
      ],
      { type: "response.output_item.done", output_index: index + 1, item },
    ]),
    { type: "response.completed", response },
  ];
  return namedEvents(events.map((event, sequence_number) => ({ ...event, sequence_number })));
}

function anthropicReply({ model, id, message, usage }: WireReply, { stream }: { stream: boolean }): Response {
  const text = message.content ?? "";
  const calls = (message.tool_calls ?? []).map(({ id, function: call }) => ({ type: "tool_use", id, ...call }));
  const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
  const input = {
    input_tokens: usage.prompt - usage.cached,
    cache_read_input_tokens: usage.cached,
    cache_creation_input_tokens: 0,
  };
  const about = { id: `msg_${id}`, type: "message", role: "assistant", model };
  if (!stream) {
    const uses = calls.map(({ arguments: json, ...use }) => ({ ...use, input: JSON.parse(json) }));
    const content = [{ type: "text", text }, ...uses];
    return Response.json({ ...about, content, stop_reason, usage: { ...input, output_tokens: usage.output } });
  }
  const blocks = [
    { start: { type: "text", text: "" }, delta: { type: "text_delta", text } },
    ...calls.map(({ arguments: json, ...use }) => ({
      start: { ...use, input: {} },
      delta: { type: "input_json_delta", partial_json: json },
    })),
  ];
  return namedEvents([
    { type: "message_start", message: { ...about, content: [], usage: { ...input, output_tokens: 1 } } },
    ...blocks.flatMap(({ start, delta }, index) => [
      { type: "content_block_start", index, content_block: start },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output } },
    { type: "message_stop" },
  ]);
}
