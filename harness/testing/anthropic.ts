/** Anthropic's protocol in front of a Chat Completions handler, so that one set of tests serves both. */
import type Anthropic from "@anthropic-ai/sdk";
import { hash } from "../math/hash.ts";
import type { ChatMessage } from "../models/protocols/chat_format.ts";
import type { Handler } from "../models/transport.ts";
import { anthropicSchemaFault } from "./tool_schemas.ts";
import { type Event, translated, type Translator } from "./translate.ts";

type Body = Omit<Anthropic.MessageCreateParams, "messages"> & {
  messages: { role: string; content: Anthropic.ContentBlockParam[] }[];
};

/** With `thinks`, every reply starts with a thinking block that has a signature and no text, as by default. */
export function asAnthropic(handler: Handler, { thinks = false } = {}): Handler {
  return async (request) => {
    const body: Body = await request.json();
    const { signature, fault = anthropicRejection(body, new URL(request.url).pathname) } = checkThinking(body);
    if (fault) {
      const error = { type: "invalid_request_error", message: fault };
      return Response.json({ type: "error", error }, { status: 400 });
    }
    const translator = anthropicEvents({ signature, thinks });
    return await translated(handler, { messages: messagesOf(body), tools: body.tools, translator });
  };
}

/** Checks each thinking block against all that stands before it, and gives the signature for the next one. */
function checkThinking({ system, tools, messages }: Body): { signature: string; fault?: string } {
  const plain = (value: unknown): string =>
    JSON.stringify(value ?? null, (key, item) => key === "cache_control" ? undefined : item);
  let prefix = hash(plain(system), plain(tools));
  let previous = "";
  for (const [index, { role, content }] of messages.entries()) {
    for (const [place, block] of content.entries()) {
      if (block.type !== "thinking") {
        if (block.type !== "redacted_thinking") prefix = hash(prefix, role, plain(block));
        continue;
      }
      const [boundTo, madeAfter] = block.signature.split(".");
      if (boundTo !== prefix || (previous && madeAfter !== previous)) {
        const fault = `messages.${index}.content.${place}: Invalid \`signature\` in \`thinking\` block. ` +
          "The block is bound to a different conversation.";
        return { signature: "", fault };
      }
      previous = hash(block.signature);
    }
  }
  return { signature: `${prefix}.${previous}` };
}

export function anthropicRejection({ messages, max_tokens, ...rest }: Body, path: string): string | undefined {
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
  return rest.tools?.map((tool) => anthropicSchemaFault((tool as Anthropic.Tool).input_schema)).find(Boolean);
}

function messagesOf({ system = [], messages }: Body): ChatMessage[] {
  const all = [{ role: "system", content: system as Anthropic.TextBlockParam[] }, ...messages];
  return all.flatMap(({ role, content }): ChatMessage[] => {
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

export const THINKING_TOKENS = 150;
const STOP_REASONS: Readonly<Record<string, string>> = {
  stop: "end_turn",
  tool_calls: "tool_use",
  length: "max_tokens",
  content_filter: "refusal",
};

function anthropicEvents({ signature, thinks }: { signature: string; thinks: boolean }): Translator {
  const open = (index: number, block: object): Event => ({ type: "content_block_start", index, content_block: block });
  const piece = (index: number, delta: object): Event => ({ type: "content_block_delta", index, delta });
  const emptyThinking = [
    open(0, { type: "thinking", thinking: "", signature: "" }),
    piece(0, { type: "signature_delta", signature }),
  ];
  const thinkingTokens = thinks ? THINKING_TOKENS : 0;
  let hasThought = thinks;
  let stop: string | undefined;
  let counts = {};
  return {
    start: () => [
      { type: "message_start", message: { model: "stand-in", usage: {} } },
      ...thinks ? [...emptyThinking, { type: "content_block_stop", index: 0 }] : [],
    ],
    chunk({ choices: [choice] = [], usage, error }) {
      if (error) return [{ type: "error", error }];
      const { content, reasoning_content, reasoning = reasoning_content, tool_calls = [] } = choice?.delta ?? {};
      const { cached_tokens: read, cache_write_tokens: written } = usage?.prompt_tokens_details ?? {};
      if (usage) {
        counts = {
          input_tokens: usage.prompt_tokens - (read ?? 0) - (written ?? 0),
          cache_read_input_tokens: read,
          cache_creation_input_tokens: written,
          output_tokens: usage.completion_tokens + thinkingTokens,
        };
      }
      stop = STOP_REASONS[choice?.finish_reason ?? ""] ?? stop;
      const events = reasoning && !hasThought ? [...emptyThinking] : [];
      hasThought ||= Boolean(reasoning);
      if (reasoning) events.push(piece(0, { type: "thinking_delta", thinking: reasoning }));
      if (content) events.push(piece(1, { type: "text_delta", text: content }));
      for (const { index, id, function: call } of tool_calls) {
        if (id) events.push(open(index + 2, { type: "tool_use", id, name: call?.name, input: {} }));
        events.push(piece(index + 2, { type: "input_json_delta", partial_json: call?.arguments }));
      }
      return events;
    },
    end: () =>
      stop ? [{ type: "message_delta", delta: { stop_reason: stop }, usage: counts }, { type: "message_stop" }] : [],
  };
}
