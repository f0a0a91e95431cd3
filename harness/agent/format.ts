import { isUserTurn } from "./messages.ts";
import { type Hook, type Reply, type ToolSpec, TurnStopped } from "./seams.ts";

const MAX_CORRECTIONS = 2;
/** The markup of several model families. The bars in DeepSeek's vary. */
const MARKUP = /<[|｜‖]{1,2}\s*(DSML|tool[▁_]call)|<tool_call>|<function=|<invoke name=|\[TOOL_CALLS\]/i;

const FAULTS = {
  cutOff: "The reply was cut off. Do not repeat it. Call a tool, or answer in a sentence or two.",
  empty: "The reply was empty. Call a tool, or give your final answer.",
  asText:
    "The reply held a tool call written as text. Nothing was run. Make it a real tool call, or give your final answer.",
};

/** Sends back a reply that is no final answer: empty, cut off, or a tool call written as text. */
export function wellFormedAnswers(tools: readonly ToolSpec[]): Hook {
  return askingAgain(({ message, cutOff }) => {
    if (cutOff) return FAULTS.cutOff;
    if (message.content.trim() === "") return FAULTS.empty;
    return isCallAsText(message.content, tools) ? FAULTS.asText : undefined;
  });
}

/** Sends back the fault of a reply, twice in a row at most. */
export function askingAgain(faultOf: (reply: Reply) => string | undefined): Hook {
  let inARow = 0;
  let nextAt = 0;
  return {
    beforeFinish(reply, { history }) {
      const fault = faultOf(reply);
      if (!fault) return undefined;
      inARow = history.length === nextAt && history.at(-2)?.role === "user" && !isUserTurn(history.at(-2)!)
        ? inARow
        : 0;
      if (inARow++ >= MAX_CORRECTIONS) throw new TurnStopped("format_error", fault.split(".")[0]!);
      nextAt = history.length + 2;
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
