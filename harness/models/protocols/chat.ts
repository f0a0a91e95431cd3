/** Chat Completions, which most providers and servers speak. */
import type { Message } from "../../agent/messages.ts";
import type { ToolSpec } from "../../agent/seams.ts";
import { hash } from "../../math/hash.ts";
import { ChatDecoder } from "./chat_decoder.ts";
import { toChatMessage, toChatTool } from "./chat_format.ts";
import {
  type Fields,
  firstLine,
  jsonBytes,
  jsonWithLists,
  memoized,
  type Protocol,
  type ProtocolOptions,
} from "./protocol.ts";
import { acceptedSchema } from "./tool_schema.ts";

export function chatProtocol(options: ProtocolOptions): Protocol {
  const { reasoning, cacheControl } = options;
  const encodeTool = memoized((tool: ToolSpec) =>
    jsonBytes(toChatTool({ ...tool, parameters: acceptedSchema(tool.parameters, options) }))
  );
  const messageEncoder = (always: boolean): (message: Message) => Uint8Array =>
    memoized((message) => jsonBytes(toChatMessage(message, reasoning && { ...reasoning, always })));
  let alwaysReasoning = reasoning?.always ?? false;
  let encodeMessage = messageEncoder(alwaysReasoning);

  return {
    path: "/chat/completions",
    encode({ messages, tools, maxOutput, stop }) {
      // A server that sends reasoning may insist on the field in every reply, even one whose reasoning was cleared.
      if (!alwaysReasoning && messages.some(hasReasoningField)) {
        alwaysReasoning = true;
        encodeMessage = messageEncoder(true);
      }
      const encoded = messages.map(encodeMessage);
      for (const index of cacheControl ? cacheBreakpoints(messages) : []) {
        encoded[index] = jsonBytes(markedForCache(messages[index]!, cacheControl!));
      }
      return jsonWithLists({ messages: encoded, tools: tools.map(encodeTool) }, {
        model: options.model,
        stream: true,
        stream_options: { include_usage: true },
        ...stop && options.takesStop && { stop },
        ...options.takesCacheKey && { prompt_cache_key: hash(firstLine(messages)) },
        ...options.body,
        ...maxOutput && { [options.maxOutputField]: maxOutput },
      });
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

function markedForCache(message: Message, cacheControl: Fields): Fields {
  const part = { type: "text", text: message.content, cache_control: cacheControl };
  return { ...toChatMessage(message, undefined), content: [part] };
}
