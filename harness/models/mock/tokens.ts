/** What the mock counts as tokens. */
import type { ChatMessage } from "../protocols/chat_format.ts";
import { BYTES_PER_TOKEN } from "./cache.ts";

export function tokensIn(bytes: Uint8Array): number {
  return Math.ceil(bytes.length / BYTES_PER_TOKEN);
}

/** The text that the model reads: the system prompt, then the tools, then the other messages. */
export function render(messages: readonly ChatMessage[], tools?: unknown): Uint8Array {
  const parts = messages.map(({ role, content, reasoning_content = "", tool_calls = [] }) => {
    const calls = tool_calls.map(({ function: call }) => `<call ${call.name}>${call.arguments}</call>`).join("");
    return `<${role}>${reasoning_content}${content ?? ""}${calls}</${role}>`;
  });
  if (tools) parts.splice(messages[0]?.role === "system" ? 1 : 0, 0, JSON.stringify(tools));
  return new TextEncoder().encode(parts.join(""));
}
