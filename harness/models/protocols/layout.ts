/** The order of a reply's reasoning, text and calls, for the protocols that want it back in that order. */
import type { AssistantMessage, ToolCall } from "../../agent/messages.ts";
import type { Fields } from "./protocol.ts";
import { textAsWritten } from "./think_tags.ts";

/** Stored in a message's `opaque`. Text and calls are in the message itself, so only their places are here. */
export type Part<Reasoning> =
  | { readonly type: "reasoning"; readonly value: Reasoning }
  | { readonly type: "text"; readonly length: number; readonly fields?: Fields }
  | { readonly type: "call"; readonly fields?: Fields };

export type FilledPart<Reasoning> =
  | { readonly type: "reasoning"; readonly value: Reasoning }
  | { readonly type: "text"; readonly text: string; readonly fields?: Fields }
  | { readonly type: "call"; readonly call: ToolCall; readonly fields?: Fields };

/** The parts of `message` as they came. If it was changed since, the order is reasoning, text, calls. */
export function partsInOrder<R>(message: AssistantMessage, layout: readonly Part<R>[] = []): FilledPart<R>[] {
  const text = textAsWritten(message);
  const filled: FilledPart<R>[] = [];
  let textEnd = 0;
  let callCount = 0;
  for (const part of layout) {
    if (part.type === "reasoning") filled.push(part);
    if (part.type === "call") filled.push({ ...part, call: message.calls[callCount++]! });
    if (part.type === "text") {
      filled.push({ ...part, text: text.slice(textEnd, textEnd + part.length) });
      textEnd += part.length;
    }
  }
  if (textEnd === text.length && callCount === message.calls.length) return filled;
  // The text keeps its id, which ties it to the reasoning before it.
  const textPart = layout.findLast((part) => part.type === "text");
  const callParts = layout.filter((part) => part.type === "call");
  return [
    ...filled.filter(({ type }) => type === "reasoning"),
    ...text === "" ? [] : [{ ...textPart, type: "text", text } as const],
    ...message.calls.map((call, index) => ({ ...callParts[index], type: "call", call } as const)),
  ];
}
