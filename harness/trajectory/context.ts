/** The messages that a model was sent, in a form that a provider would take again. */
import type { Message, ToolCall, ToolMessage } from "../agent/messages.ts";
import { type Call, type Hash, hashesIn, messagesOf, type Trajectory } from "./trajectory.ts";

export const NO_RESULT = "[The log has no result for this call.]";

/** As far as the source holds them. */
export function contextAt(trajectory: Trajectory, call: Call): Message[] {
  return pairedMessages(trajectory, call.input ?? hashesIn(call.context));
}

/** Each call is followed by its result. A log can have other messages between them, or only one of the two. */
export function pairedMessages(trajectory: Trajectory, hashes: readonly Hash[]): Message[] {
  const messages = messagesOf(trajectory, hashes);
  const open = new Map<string, ToolCall>();
  const results = new Map<ToolCall | undefined, ToolMessage>();
  for (const message of messages) {
    if (message.role === "assistant") message.calls.forEach((call) => open.set(call.id, call));
    if (message.role === "tool") results.set(open.get(message.callId), message);
  }
  const resultFor = (call: ToolCall): ToolMessage =>
    results.get(call) ?? { role: "tool", callId: call.id, ok: false, content: NO_RESULT };
  return messages.flatMap((message): Message[] => {
    if (message.role === "tool") return [];
    return message.role === "assistant" ? [message, ...message.calls.map(resultFor)] : [message];
  });
}
