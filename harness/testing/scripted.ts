import type { AssistantMessage, ToolCall } from "../agent/messages.ts";
import type { Reply } from "../agent/seams.ts";

export function call(name: string, args: unknown = {}, id = name): ToolCall {
  return { id, name, arguments: typeof args === "string" ? args : JSON.stringify(args) };
}

export function assistant(content: string, calls: readonly ToolCall[] = []): AssistantMessage {
  return { role: "assistant", content, reasoning: "", calls };
}

export function reply(message: AssistantMessage, cutOff = false): Reply {
  const usage = { prompt: null, cached: null, output: null };
  return { message, cutOff, usage, firstTokenMs: 0, totalMs: 0, servedBy: "" };
}
