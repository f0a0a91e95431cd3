/** Anthropic's native Messages API. Its OpenAI-compatible endpoint has no prompt cache, so it could not measure cost. */
import Anthropic from "@anthropic-ai/sdk";
import { argumentsOf, type Message } from "../agent/messages.ts";
import type { ModelRequest } from "../agent/seams.ts";
import type { ClientOptions, Protocol } from "./client.ts";
import { unreachable } from "./connection_faults.ts";
import { refused } from "./faults.ts";
import type { WireChunk } from "./wire.ts";

type Block = Anthropic.ContentBlockParam;
type Turn = { role: "user" | "assistant"; content: Block[] };

const BREAKPOINT = { cache_control: { type: "ephemeral" } } as const;
/** The API demands a limit. */
const MAX_OUTPUT = 16_000;
const CUT_OFF = ["max_tokens", "refusal", "model_context_window_exceeded"];

export function anthropicProtocol(options: ClientOptions): Protocol {
  const baseURL = options.baseUrl.replace(/\/v1$/, "");
  const client = new Anthropic({
    baseURL,
    apiKey: options.apiKey ?? "none",
    authToken: null,
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: "off",
  });
  return async function* (request, signal) {
    const body = {
      max_tokens: MAX_OUTPUT,
      ...options.body,
      ...bodyOf(request),
      model: options.model,
      stream: true,
    } as const;
    try {
      yield* chunksOf(await client.messages.create(body, { signal }));
    } catch (error) {
      if (error instanceof Anthropic.APIConnectionError) throw unreachable(baseURL, error);
      throw error instanceof Anthropic.APIError ? refused(error) : error;
    }
  };
}

function bodyOf(
  { messages, tools, maxOutput, stop }: ModelRequest,
): Omit<Anthropic.MessageCreateParams, "model" | "max_tokens"> {
  const system = messages[0]?.role === "system" ? messages[0] : undefined;
  const turns: Turn[] = [];
  for (const message of messages.slice(system ? 1 : 0)) {
    const role = message.role === "assistant" ? "assistant" : "user";
    if (turns.at(-1)?.role === role) turns.at(-1)!.content.push(...blocksOf(message));
    else turns.push({ role, content: blocksOf(message) });
  }
  // One breakpoint stores this request. One finds the last request, however many blocks have come since. One on the
  // system prompt keeps it and the tools through a compaction.
  for (const { content } of turns.filter(({ role }) => role === "user").slice(-2)) {
    Object.assign(content.at(-1)!, BREAKPOINT);
  }
  const specs = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: { type: "object" as const, ...parameters },
  }));
  return {
    ...system && { system: [{ type: "text", text: system.content, ...BREAKPOINT }] },
    ...specs.length > 0 && { tools: specs },
    ...maxOutput && { max_tokens: maxOutput },
    ...stop && { stop_sequences: [...stop] },
    messages: turns,
  };
}

function blocksOf(message: Message): Block[] {
  const id = (callId: string): string => callId.replace(/[^\w-]/g, "_");
  if (message.role === "tool") {
    return [{ type: "tool_result", tool_use_id: id(message.callId), content: message.content, is_error: !message.ok }];
  }
  const blocks: Block[] = message.content.trim() ? [{ type: "text", text: message.content }] : [];
  if (message.role === "assistant") {
    blocks.push(
      ...message.calls.map((call): Block => ({
        type: "tool_use",
        id: id(call.id),
        name: call.name,
        input: argumentsOf(call) ?? {},
      })),
    );
  }
  // The API rejects an empty message, and wants signed thinking back as it was.
  const thinking = (message.role === "assistant" && message.opaque?.thinking || []) as Block[];
  return [...thinking, ...blocks.length > 0 ? blocks : [{ type: "text" as const, text: "(empty)" }]];
}

/** The stream's events as Chat Completions chunks, so that one assembler serves both protocols. */
async function* chunksOf(events: AsyncIterable<Anthropic.RawMessageStreamEvent>): AsyncGenerator<WireChunk> {
  const thinking = new Map<number, Anthropic.ThinkingBlock | Anthropic.RedactedThinkingBlock>();
  let usage: Partial<Anthropic.MessageDeltaUsage> = {};
  for await (const event of events) {
    if (event.type === "message_start") {
      usage = event.message.usage ?? {};
      yield { model: event.message.model };
    } else if (event.type === "content_block_start") {
      const { index, content_block: block } = event;
      if (block.type === "thinking" || block.type === "redacted_thinking") thinking.set(index, { ...block });
      if (block.type === "tool_use") {
        yield { choices: [{ delta: { tool_calls: [{ index, id: block.id, function: { name: block.name } }] } }] };
      }
    } else if (event.type === "content_block_delta") {
      const { index, delta } = event;
      const block = thinking.get(index);
      if (delta.type === "text_delta") yield { choices: [{ delta: { content: delta.text } }] };
      if (delta.type === "input_json_delta") {
        yield { choices: [{ delta: { tool_calls: [{ index, function: { arguments: delta.partial_json } }] } }] };
      }
      if (delta.type === "signature_delta" && block?.type === "thinking") block.signature = delta.signature;
      if (delta.type === "thinking_delta" && block?.type === "thinking") {
        block.thinking += delta.thinking;
        yield { choices: [{ delta: { reasoning: delta.thinking } }] };
      }
    } else if (event.type === "message_delta") {
      usage = {
        ...usage,
        ...Object.fromEntries(Object.entries(event.usage ?? {}).filter(([, count]) => count !== null)),
      };
      const {
        input_tokens: fresh,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: written,
        output_tokens,
      } = usage;
      const reason = event.delta.stop_reason;
      yield {
        choices: [{ finish_reason: reason && (CUT_OFF.includes(reason) ? "length" : "stop") }],
        ...thinking.size > 0 && { opaque: { thinking: [...thinking.values()] } },
        // Its input count leaves out what was read from the cache and written to it. Ours includes both.
        usage: {
          prompt_tokens: typeof fresh === "number" ? fresh + (read ?? 0) + (written ?? 0) : undefined,
          prompt_tokens_details: { cached_tokens: read, cache_write_tokens: written },
          completion_tokens: output_tokens,
        },
      };
    }
  }
}
