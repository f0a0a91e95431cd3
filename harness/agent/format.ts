import type { Message } from "./messages.ts";
import { type Hook, type Reply, type ToolSpec, TurnStopped } from "./seams.ts";

const MAX_CORRECTIONS = 2;
/** The markup of several model families. The bars in DeepSeek's vary. */
const MARKUP = /<[|｜‖]{1,2}\s*(DSML|tool[▁_]call)|<tool_call>|<function=|<invoke name=|\[TOOL_CALLS\]/i;

/** Sends back a reply that is no final answer: empty, cut off, or a tool call written as text. Twice in a row at most. */
export function wellFormedAnswers(tools: readonly ToolSpec[]): Hook {
  return {
    beforeFinish(reply, { history }) {
      const fault = faultOf(reply, tools);
      if (fault && correctionsInARow(history) >= MAX_CORRECTIONS) {
        throw new TurnStopped("format_error", fault.split(".")[0]!);
      }
      return fault;
    },
  };
}

export function isCallAsText(content: string, tools: readonly ToolSpec[]): boolean {
  const named = [...content.matchAll(/"(?:name|tool|function)"\s*:\s*"([\w.-]+)"/g)];
  const asJson = /"(arguments|parameters|args)"\s*:/.test(content) &&
    named.some(([, n]) => tools.some(({ name }) => name === n));
  return asJson || MARKUP.test(content);
}

function faultOf({ message, cutOff }: Reply, tools: readonly ToolSpec[]): string | undefined {
  if (cutOff) return "The reply was cut off. Do not repeat it. Call a tool, or answer in a sentence or two.";
  if (message.content.trim() === "") return "The reply was empty. Call a tool, or give your final answer.";
  if (!isCallAsText(message.content, tools)) return undefined;
  return "The reply held a tool call written as text. Nothing was run. Make it a real tool call, or give your final answer.";
}

function correctionsInARow(history: readonly Message[]): number {
  const start = history.findLastIndex((m) => m.role === "tool" || (m.role === "user" && m.kind !== "correction"));
  return history.slice(start + 1).filter(({ role }) => role === "user").length;
}
