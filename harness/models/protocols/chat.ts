/** Chat Completions, which most providers and servers speak. */
import type OpenAI from "openai";
import type { Message } from "../../agent/messages.ts";
import type { ToolSpec } from "../../agent/seams.ts";
import { hash } from "../../math/hash.ts";
import { ChatDecoder } from "./chat_decoder.ts";
import { toChatMessage, toChatTool } from "./chat_format.ts";
import { firstLine, type Protocol, type ProtocolOptions } from "./protocol.ts";
import { acceptedSchema } from "./tool_schema.ts";

export function chatProtocol(options: ProtocolOptions): Protocol {
  const { reasoning, cacheControl } = options;
  const acceptedTool = (tool: ToolSpec): OpenAI.ChatCompletionTool =>
    toChatTool({ ...tool, parameters: acceptedSchema(tool.parameters, options) });
  let alwaysReasoning = reasoning?.always ?? false;

  return {
    request({ messages, tools, maxOutput, stop }) {
      // A server that sends reasoning may insist on the field in every reply, even one whose reasoning was cleared.
      alwaysReasoning ||= messages.some(hasReasoningField);
      const field = reasoning && { ...reasoning, always: alwaysReasoning };
      const sent = messages.map((message) => toChatMessage(message, field));
      for (const index of cacheControl ? cacheBreakpoints(messages) : []) {
        const part = { type: "text", text: messages[index]!.content, cache_control: cacheControl } as const;
        sent[index]!.content = [part];
      }
      const body: OpenAI.ChatCompletionCreateParamsStreaming = {
        messages: sent,
        ...tools.length > 0 && { tools: tools.map(acceptedTool) },
        model: options.model,
        stream: true,
        stream_options: { include_usage: true },
        ...stop && options.takesStop && { stop: [...stop] },
        ...options.takesCacheKey && { prompt_cache_key: hash(firstLine(messages)) },
        ...options.body,
        ...maxOutput && { [options.maxOutputField]: maxOutput },
      };
      return { api: "chat", body };
    },
    decoder: ({ maxOutput }, reply) =>
      new ChatDecoder(reply, {
        reasoningField: reasoning?.name,
        hasOutputLimit: Boolean(maxOutput || options.body[options.maxOutputField]),
      }),
  };
}

function hasReasoningField(message: Message): boolean {
  if (message.role !== "assistant" || message.reasoning === "") return false;
  return !message.opaque?.tagged && !message.opaque?.reasoning_in;
}

/** The system prompt, the end of the last request, and the end of this one, as in the Anthropic protocol. */
function cacheBreakpoints(messages: readonly Message[]): number[] {
  const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
  const places = new Set([0, lastReply - 1, messages.length - 1]);
  return [...places].filter((index) => messages[index]?.content && messages[index]!.role !== "assistant");
}
