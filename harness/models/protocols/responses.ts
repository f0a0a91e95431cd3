/** OpenAI's Responses API, the only one on which its larger models take tools. The server is told to store nothing. */
import type OpenAI from "openai";
import type { AssistantMessage, Message } from "../../agent/messages.ts";
import type { ToolSpec } from "../../agent/seams.ts";
import { hash } from "../../math/hash.ts";
import { parsableArguments } from "./chat_format.ts";
import { type Part, partsInOrder } from "./layout.ts";
import { firstLine, type Protocol, type ProtocolOptions } from "./protocol.ts";
import { ResponsesDecoder } from "./responses_decoder.ts";
import { acceptedSchema } from "./tool_schema.ts";

type Item = OpenAI.Responses.ResponseInputItem;

/** The API rejects a lower limit. */
const MIN_OUTPUT = 16;
/** These reject a request for encrypted reasoning. */
const WITHOUT_REASONING = /^(gpt-[34]|chatgpt-|gpt-.*-chat)/;

export function responsesProtocol(options: ProtocolOptions): Protocol {
  const acceptedTool = ({ name, description, parameters }: ToolSpec): OpenAI.Responses.FunctionTool => ({
    type: "function",
    name,
    description,
    parameters: acceptedSchema(parameters, options),
    // Strict is the default here, and would make every optional parameter required.
    strict: false,
  });
  return {
    request: ({ messages, tools, maxOutput }) => ({
      api: "responses",
      body: {
        input: messages.flatMap(itemsOf),
        ...tools.length > 0 && { tools: tools.map(acceptedTool) },
        model: options.model,
        stream: true,
        store: false,
        ...!WITHOUT_REASONING.test(options.model) && { include: ["reasoning.encrypted_content"] },
        ...options.takesCacheKey && { prompt_cache_key: hash(firstLine(messages)) },
        ...options.body,
        ...maxOutput && { max_output_tokens: Math.max(MIN_OUTPUT, maxOutput) },
      },
    }),
    decoder: (_, reply) => new ResponsesDecoder(reply),
  };
}

function itemsOf(message: Message): Item[] {
  if (message.role === "assistant") return outputItemsOf(message);
  if (message.role === "tool") {
    return [{ type: "function_call_output", call_id: message.callId, output: message.content }];
  }
  return [{ type: "message", role: message.role, content: message.content }];
}

function outputItemsOf(message: AssistantMessage): Item[] {
  const parts = partsInOrder(
    message,
    message.opaque?.responses as Part<OpenAI.Responses.ResponseReasoningItem>[] | undefined,
  );
  // The API rejects reasoning that nothing follows, as in a reply that was cut off.
  while (parts.at(-1)?.type === "reasoning") parts.pop();
  return parts.map((part): Item => {
    if (part.type === "reasoning") return part.value;
    if (part.type === "text") {
      const content = [{ type: "output_text", text: part.text, annotations: [] }];
      // The package's type demands an id, which the API rejects unless the reasoning before it is sent too.
      return { type: "message", role: "assistant", status: "completed", content, ...part.fields } as Item;
    }
    const { id, name } = part.call;
    return { type: "function_call", call_id: id, name, arguments: parsableArguments(part.call), ...part.fields };
  });
}
