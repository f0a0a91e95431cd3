/** Anthropic's Messages API. Its OpenAI-compatible endpoint has no prompt cache, so it could not measure cost. */
import type Anthropic from "@anthropic-ai/sdk";
import { argumentsOf, type AssistantMessage, type Message, type ToolCall } from "../../agent/messages.ts";
import type { ToolSpec } from "../../agent/seams.ts";
import { hash } from "../../math/hash.ts";
import { AnthropicDecoder, type ReceivedBlock } from "./anthropic_decoder.ts";
import { type Part, partsInOrder } from "./layout.ts";
import type { Prompt, Protocol, ProtocolOptions } from "./protocol.ts";
import { type BoundThinking, ThinkingBinding, type ThinkingBlock } from "./thinking_binding.ts";
import { acceptedSchema } from "./tool_schema.ts";

type Turn = { readonly role: "user" | "assistant"; readonly content: Anthropic.ContentBlockParam[] };
type Block = { readonly thinking: BoundThinking } | { readonly block: Anthropic.ContentBlockParam };

/** The API demands a limit. */
const MAX_OUTPUT = 16_000;

export function anthropicProtocol(options: ProtocolOptions): Protocol {
  const marked = <T>(block: T): T => ({ ...block, cache_control: options.cacheControl });
  return {
    request(prompt) {
      const { tools, maxOutput, stop } = prompt;
      const { system, turns } = conversationOf(prompt, { dropsStale: options.isClaude });
      // One breakpoint stores this request. One finds the last request, however many blocks have come since. One on the
      // system prompt keeps it and the tools through a compaction.
      for (const { content } of turns.filter(({ role }) => role === "user").slice(-2)) {
        content.push(marked(content.pop()!));
      }
      const body: Anthropic.MessageCreateParamsStreaming = {
        max_tokens: MAX_OUTPUT,
        ...options.body,
        ...system && { system: [marked(textBlock(system))] },
        ...tools.length > 0 && { tools: toolsOf(prompt) },
        ...maxOutput && { max_tokens: maxOutput },
        ...stop && { stop_sequences: [...stop] },
        messages: turns,
        model: options.model,
        stream: true,
      };
      return { api: "anthropic", body };
    },
    decoder: (prompt, reply) =>
      new AnthropicDecoder(reply, (received) => {
        const { binding } = conversationOf(prompt, { dropsStale: options.isClaude });
        return received.map((block) => partOf(block, binding));
      }),
  };
}

function conversationOf(
  prompt: Prompt,
  { dropsStale }: { dropsStale: boolean },
): { system: string | undefined; turns: Turn[]; binding: ThinkingBinding } {
  const { messages } = prompt;
  const system = messages[0]?.role === "system" ? messages[0].content : undefined;
  const binding = new ThinkingBinding();
  binding.pass(hash(system ?? "", ...toolsOf(prompt).map(jsonHash)));
  const turns: Turn[] = [];
  for (const message of messages.slice(system === undefined ? 0 : 1)) {
    const role = message.role === "assistant" ? "assistant" : "user";
    if (turns.at(-1)?.role !== role) turns.push({ role, content: [] });
    const { content } = turns.at(-1)!;
    for (const item of blocksOf(message)) {
      if ("block" in item) {
        binding.pass(role + jsonHash(item.block));
        content.push(item.block);
      } else if (binding.accept(item.thinking) || !dropsStale) content.push(item.thinking.block);
    }
  }
  return { system, turns, binding };
}

function partOf(received: ReceivedBlock, binding: ThinkingBinding): Part<BoundThinking> {
  if (received.type === "thinking") return { type: "reasoning", value: binding.bind(received.block) };
  const block = received.type === "text" ? textBlock(received.text) : callBlock(received.call);
  binding.pass(`assistant${jsonHash(block)}`);
  return received.type === "text" ? { type: "text", length: received.text.length } : { type: "call" };
}

function jsonHash(value: object): string {
  return hash(JSON.stringify(value));
}

/** Thinking from format version 1 is bound to the tools as they were sent then, which the server took. */
function toolsOf({ messages, tools }: Prompt): Anthropic.Tool[] {
  const hasOldThinking = messages.some((message) => message.role === "assistant" && message.opaque?.thinking);
  return tools.map(hasOldThinking ? toolOf : acceptedTool);
}

function acceptedTool(tool: ToolSpec): Anthropic.Tool {
  return toolOf({ ...tool, parameters: acceptedSchema(tool.parameters, { isClaude: true }) });
}

function toolOf({ name, description, parameters }: ToolSpec): Anthropic.Tool {
  return { name, description, input_schema: { type: "object", ...parameters } };
}

/** The API rejects an empty message, and a block of white space. */
function blocksOf(message: Message): Block[] {
  if (message.role === "tool") {
    const { callId, content, ok } = message;
    return [{ block: { type: "tool_result", tool_use_id: validId(callId), content, is_error: !ok } }];
  }
  const placeholder = { block: textBlock("(empty)") };
  if (message.role !== "assistant") {
    return [message.content.trim() ? { block: textBlock(message.content) } : placeholder];
  }
  const blocks = partsInOrder(message, layoutOf(message)).flatMap((part): Block[] => {
    if (part.type === "reasoning") return [{ thinking: part.value }];
    if (part.type === "call") return [{ block: callBlock(part.call) }];
    return part.text.trim() ? [{ block: textBlock(part.text) }] : [];
  });
  // A message may not end with thinking either.
  return blocks.length > 0 && "block" in blocks.at(-1)! ? blocks : [...blocks, placeholder];
}

/** Format version 1 has `opaque.thinking`: the blocks alone. */
function layoutOf({ opaque = {} }: AssistantMessage): Part<BoundThinking>[] {
  const blocks = (opaque.thinking ?? []) as ThinkingBlock[];
  return opaque.anthropic as Part<BoundThinking>[] ?? blocks.map((block) => ({ type: "reasoning", value: { block } }));
}

function textBlock(text: string): Anthropic.TextBlockParam {
  return { type: "text", text };
}

function callBlock(call: ToolCall): Anthropic.ToolUseBlockParam {
  return { type: "tool_use", id: validId(call.id), name: call.name, input: argumentsOf(call) ?? {} };
}

function validId(id: string): string {
  return id.replace(/[^\w-]/g, "_");
}
