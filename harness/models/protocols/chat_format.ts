/** The Chat Completions format. The client, the mock and the tests' stand-ins share it. */
import type OpenAI from "openai";
import { argumentsOf, type AssistantMessage, type Message, type ToolCall } from "../../agent/messages.ts";
import type { ToolSpec } from "../../agent/seams.ts";
import type { Fields, ReasoningField } from "./protocol.ts";
import { textAsWritten } from "./think_tags.ts";

export interface ChatCall {
  readonly id: string;
  readonly type: "function";
  readonly function: { readonly name: string; readonly arguments: string };
}

export interface ChatMessage {
  readonly role: string;
  readonly content: string | null;
  readonly reasoning_content?: string;
  readonly tool_call_id?: string;
  readonly tool_calls?: readonly ChatCall[];
}

export interface ChatTool {
  readonly type: "function";
  readonly function: ToolSpec;
}

export interface ChatRequest {
  readonly model: string;
  readonly messages: readonly ChatMessage[];
  readonly tools?: readonly ChatTool[];
  readonly [option: string]: unknown;
}

/** A message's fields that providers want back. Other unknown fields stay out, since strict servers reject them. */
export const RETURNED_FIELDS = [
  "reasoning_details",
  "extra_content",
  "thinking_blocks",
  "reasoning_opaque",
  "thought_signature",
  "encrypted_content",
];

/** Stored traces name requests by a hash of this, so it must not change for a message that they can hold. */
export function toChatMessage(
  message: Message,
  reasoning: ReasoningField | undefined,
): OpenAI.ChatCompletionMessageParam {
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: message.content };
  if (message.role !== "assistant") return { role: message.role, content: message.content };
  const { opaque = {}, calls } = message;
  const returned = RETURNED_FIELDS.filter((name) => opaque[name]).map((name) => [name, opaque[name]]);
  return {
    role: "assistant",
    ...textAndReasoning(message, reasoning),
    ...calls.length > 0 && { tool_calls: calls.map(toChatCall) },
    ...Object.fromEntries(returned),
  };
}

/** Reasoning goes back the way it came: in tags, as a part of the content, or in a field. */
function textAndReasoning(message: AssistantMessage, field: ReasoningField | undefined): Fields {
  const content = textAsWritten(message);
  const { tagged, reasoning_in: cameIn } = message.opaque ?? {};
  if (cameIn === "content") {
    const thinking = { type: "thinking", thinking: [{ type: "text", text: message.reasoning }] };
    return { content: content ? [thinking, { type: "text", text: content }] : [thinking] };
  }
  const reasoning = tagged ? "" : message.reasoning;
  if (!field || !(reasoning || field.always)) return { content };
  return { content, [String(cameIn ?? field.name)]: reasoning };
}

function toChatCall(call: ToolCall): ChatCall {
  return {
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: parsableArguments(call) },
    ...call.opaque,
  };
}

/** Servers that render calls through a template reject a history whose arguments do not parse. */
export function parsableArguments(call: ToolCall): string {
  return call.arguments.trim() && argumentsOf(call) ? call.arguments : "{}";
}

export function toChatTool({ name, description, parameters }: ToolSpec): ChatTool {
  return { type: "function", function: { name, description, parameters } };
}
