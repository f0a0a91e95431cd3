/** Anthropic's protocol in front of a Chat Completions handler, so that one set of tests serves both. */
import type Anthropic from "@anthropic-ai/sdk";
import type { Handler } from "../models/client.ts";
import type { WireChunk, WireMessage } from "../models/wire.ts";

type Body = Omit<Anthropic.MessageCreateParams, "messages"> & {
  messages: { role: string; content: Anthropic.ContentBlockParam[] }[];
};

export function asAnthropic(handler: Handler): Handler {
  return async (request) => {
    const body: Body = await request.json();
    const fault = rejection(body, new URL(request.url).pathname);
    if (fault) {
      return Response.json({ type: "error", error: { type: "invalid_request_error", message: fault } }, {
        status: 400,
      });
    }
    const tools = (body.tools as Anthropic.Tool[] | undefined)?.map((tool) => ({ type: "function", function: tool }));
    const inner = { model: "mock", stream: true, thinking: { type: "disabled" }, tools, messages: messagesOf(body) };
    const response = await handler(
      new Request("http://mock.invalid/chat/completions", { method: "POST", body: JSON.stringify(inner) }),
    );
    return response.ok
      ? new Response(
        response.body!.pipeThrough(new TextDecoderStream()).pipeThrough(translator()).pipeThrough(
          new TextEncoderStream(),
        ),
        response,
      )
      : response;
  };
}

function rejection({ messages, max_tokens, ...rest }: Body, path: string): string | undefined {
  if (path !== "/v1/messages" || !max_tokens) return "max_tokens: Field required";
  if (JSON.stringify([messages, rest]).split('"cache_control"').length > 5) {
    return "A maximum of 4 blocks with cache_control may be provided";
  }
  if (messages.some(({ role }) => role !== "user" && role !== "assistant")) return "Unexpected role";
  if (
    messages.some(({ content }) =>
      content.length === 0 || content.some((block) => block.type === "text" && !block.text.trim())
    )
  ) {
    return "text content blocks must be non-empty";
  }
  return undefined;
}

function messagesOf({ system = [], messages }: Body): WireMessage[] {
  const all = [{ role: "system", content: system as Anthropic.TextBlockParam[] }, ...messages];
  return all.flatMap(({ role, content }): WireMessage[] => {
    const texts = content.flatMap((block) => block.type === "text" ? [block.text] : []);
    if (role !== "assistant") {
      return content.map((b) =>
        b.type === "tool_result"
          ? { role: "tool", tool_call_id: b.tool_use_id, content: String(b.content) }
          : { role, content: texts.shift()! }
      );
    }
    const calls = content.flatMap((b) =>
      b.type === "tool_use"
        ? [{ id: b.id, type: "function" as const, function: { name: b.name, arguments: JSON.stringify(b.input) } }]
        : []
    );
    return [{ role, content: texts.join(""), tool_calls: calls }];
  });
}

function translator(): TransformStream<string, string> {
  let [pending, thinking, stop] = ["", false, ""];
  const event = (type: string, fields: object): string =>
    `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
  const piece = (index: number, delta: object): string => event("content_block_delta", { index, delta });
  let counts = {};
  const translate = (data: string): string => {
    if (!data.startsWith('data: {"')) {
      return data.startsWith("data: {") ? `event: message_delta\n${data}\n\n` : event("ping", {});
    }
    const { choices: [choice] = [], usage, error }: WireChunk & { error?: object } = JSON.parse(
      data.slice("data: ".length),
    );
    if (error) return event("error", { error });
    const { content, reasoning_content, reasoning = reasoning_content, tool_calls } = choice?.delta ?? {};
    const { cached_tokens: read, cache_write_tokens: written } = usage?.prompt_tokens_details ?? {};
    const input_tokens = Number(usage?.prompt_tokens) - Number(read ?? 0) - Number(written ?? 0);
    if (usage) {
      counts = {
        input_tokens,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: written,
        output_tokens: usage.completion_tokens,
      };
    }
    stop = { stop: "end_turn", tool_calls: "tool_use", length: "max_tokens" }[choice?.finish_reason ?? ""] ?? stop;
    const opening = reasoning && !thinking &&
      event("content_block_start", { index: 0, content_block: { type: "thinking", thinking: "", signature: "" } });
    thinking ||= Boolean(reasoning);
    return [
      opening,
      reasoning &&
      piece(0, { type: "thinking_delta", thinking: reasoning }) +
        piece(0, { type: "signature_delta", signature: "signed" }),
      content && piece(1, { type: "text_delta", text: content }),
      ...(tool_calls ?? []).flatMap(({ index, id, function: call }) => [
        id &&
        event("content_block_start", {
          index: index! + 2,
          content_block: { type: "tool_use", id, name: call?.name, input: {} },
        }),
        piece(index! + 2, { type: "input_json_delta", partial_json: call?.arguments }),
      ]),
    ].filter(Boolean).join("");
  };
  return new TransformStream({
    start: (stream) => stream.enqueue(event("message_start", { message: { model: "stand-in", usage: {} } })),
    transform(text, stream) {
      const parts = (pending + text).split("\n\n");
      pending = parts.pop()!;
      for (const part of parts) stream.enqueue(translate(part));
    },
    flush: (stream) =>
      void (stop &&
        stream.enqueue(
          event("message_delta", { delta: { stop_reason: stop }, usage: counts }) + event("message_stop", {}),
        )),
  });
}
