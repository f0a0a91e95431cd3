/** Reads another program's request, in any of the three protocols, as our messages. Ids and cache marks are left out. */
import type { AssistantMessage, Message, ToolCall } from "../../agent/messages.ts";
import type { ToolSpec } from "../../agent/seams.ts";
import { isMapping, mappingsIn } from "../../input/mappings.ts";
import { hash } from "../../math/hash.ts";
import { encryptedSummaryLabel } from "./encrypted_summary.ts";
import type { Api, Fields } from "./protocol.ts";

export interface ReadRequest {
  readonly messages: Message[];
  readonly tools: ToolSpec[];
}

const READERS: Readonly<Record<Api, (body: Fields) => Message[]>> = {
  chat: chatMessages,
  responses: responsesMessages,
  anthropic: anthropicMessages,
};

export function readRequest(api: Api, body: Fields): ReadRequest {
  const messages = READERS[api](body);
  const firstOther = messages.findIndex(({ role }) => role !== "system");
  // An instruction in the middle of a conversation is no part of the system prompt.
  const inPlace = (message: Message, index: number): Message =>
    message.role === "system" && firstOther >= 0 && index > firstOther
      ? { role: "user", kind: "note", content: message.content }
      : message;
  return { messages: messages.map(inPlace), tools: toolDefinitionsIn(body).map(toolSpec) };
}

/** Every tool that a request offers, also those in a group or among its input. */
export function toolDefinitionsIn(body: Fields): Fields[] {
  const amongInput = mappingsIn(body.input).flatMap((item) => mappingsIn(item.tools));
  const ungrouped = (tool: Fields): Fields[] =>
    tool.type === "namespace" ? mappingsIn(tool.tools).flatMap(ungrouped) : [tool];
  return [...mappingsIn(body.tools), ...mappingsIn(body.functions), ...amongInput].flatMap(ungrouped);
}

/** The same request with one more message of the user's. */
export function withQuestion(api: Api, { body, question }: { body: Fields; question: string }): Fields {
  if (api !== "responses") {
    return { ...body, messages: [...mappingsIn(body.messages), { role: "user", content: question }] };
  }
  const asked = { type: "message", role: "user", content: [{ type: "input_text", text: question }] };
  return { ...body, input: [...inputItems(body), asked] };
}

function toolSpec(definition: Fields): ToolSpec {
  const tool = isMapping(definition.function) ? definition.function : definition;
  const parameters = tool.parameters ?? tool.input_schema ?? tool.format;
  return {
    name: String(tool.name ?? tool.type),
    description: plainText(tool.description),
    parameters: isMapping(parameters) ? parameters : {},
  };
}

/** A part that is not text, such as an image, stands as its kind and a hash. */
function plainText(content: unknown): string {
  if (content === null || content === undefined) return "";
  if (Array.isArray(content)) return content.map(plainText).join("\n");
  if (!isMapping(content)) return String(content).toWellFormed();
  const { cache_control: _, ...part } = content;
  const text = part.text ?? part.refusal;
  return typeof text === "string" ? text.toWellFormed() : `[${part.type} ${hash(JSON.stringify(part))}]`;
}

function toolCall(id: unknown, { name, input }: { name: unknown; input: unknown }): ToolCall {
  return {
    id: plainText(id),
    name: plainText(name),
    arguments: typeof input === "string" ? input : JSON.stringify(input ?? {}),
  };
}

function plainMessage(role: unknown, content: unknown): Message {
  return { role: role === "system" || role === "developer" ? "system" : "user", content: plainText(content) };
}

function chatMessages({ messages }: Fields): Message[] {
  return mappingsIn(messages).map(({ role, content, ...rest }): Message => {
    if (role === "tool") return { role, callId: plainText(rest.tool_call_id), ok: true, content: plainText(content) };
    if (role !== "assistant") return plainMessage(role, content);
    const calls = mappingsIn(rest.tool_calls).map(({ id, function: called }) => {
      const { name, arguments: input } = isMapping(called) ? called : {} as Fields;
      return toolCall(id, { name, input });
    });
    return { role, content: plainText(content), reasoning: plainText(rest.reasoning_content ?? rest.reasoning), calls };
  });
}

function inputItems({ input }: Fields): Fields[] {
  return typeof input === "string" ? [{ role: "user", content: input }] : mappingsIn(input);
}

function responsesMessages(body: Fields): Message[] {
  const messages: Message[] = body.instructions ? [plainMessage("system", body.instructions)] : [];
  for (const item of inputItems(body)) {
    const type = String(item.type ?? "message");
    if (type === "additional_tools") continue;
    if (type.endsWith("_output")) {
      messages.push({ role: "tool", callId: plainText(item.call_id), ok: true, content: plainText(item.output) });
    } else if (type.endsWith("_call")) {
      const input = item.arguments ?? item.input ?? item.action;
      addToReply(messages, { calls: [toolCall(item.call_id, { name: item.name ?? type, input })] });
    } else if (type === "reasoning") {
      addToReply(messages, { reasoning: plainText([...mappingsIn(item.summary), ...mappingsIn(item.content)]) });
    } else if (type === "compaction") {
      messages.push({ role: "user", kind: "summary", content: encryptedSummaryLabel(item) });
    } else if (item.role === "assistant") {
      addToReply(messages, { content: plainText(item.content) });
    } else {
      messages.push(plainMessage(item.role, type === "message" ? item.content : item));
    }
  }
  return messages;
}

function anthropicMessages({ system, messages: turns }: Fields): Message[] {
  const messages: Message[] = system ? [plainMessage("system", system)] : [];
  for (const { role, content } of mappingsIn(turns)) {
    for (const block of Array.isArray(content) ? mappingsIn(content) : [{ type: "text", text: content }] as Fields[]) {
      if (block.type === "tool_result") {
        const callId = plainText(block.tool_use_id);
        messages.push({ role: "tool", callId, ok: !block.is_error, content: plainText(block.content) });
      } else if (role !== "assistant") {
        messages.push(plainMessage(role, block));
      } else if (block.type === "tool_use") {
        addToReply(messages, { calls: [toolCall(block.id, { name: block.name, input: block.input })] });
      } else {
        const isThinking = String(block.type).endsWith("thinking");
        addToReply(messages, isThinking ? { reasoning: plainText(block.thinking) } : { content: plainText(block) });
      }
    }
  }
  return messages;
}

/** Two protocols spread one reply over several items. */
function addToReply(
  messages: Message[],
  { content = "", reasoning = "", calls = [] }: Partial<AssistantMessage>,
): void {
  const start = messages.at(-1)?.role === "assistant" ? messages.pop() as AssistantMessage : undefined;
  messages.push({
    role: "assistant",
    content: (start?.content ?? "") + content,
    reasoning: (start?.reasoning ?? "") + reasoning,
    calls: [...start?.calls ?? [], ...calls],
  });
}
