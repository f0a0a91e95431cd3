import { type Message, withoutReasoning } from "../agent/messages.ts";
import { minimumGain, split } from "./split.ts";
import type { StrategyFactory } from "./strategy.ts";
import { summariser } from "./summarise.ts";

const PLACEHOLDER = "[Cleared to save space. Call the tool again if you need this.]";

/** Past the budget, clears old tool results and reasoning in one batch, and summarises if that frees too little. */
export const compactClear: StrategyFactory = (context) => {
  const summarise = summariser(context);
  const { budget, shrinkTo } = context;
  return async ({ view }, signal) => {
    const before = context.size(view);
    if (before <= budget) return undefined;
    const parts = split(view, context);
    const older = parts.older.map(clear);
    const cleared = { cause: "clear", view: [...parts.head, ...older, ...parts.latest] };
    const after = context.size(cleared.view);
    const worthwhile = before - after >= minimumGain(context);
    // A large latest step can keep the view above `shrinkTo`. A summary helps only if much older history is left.
    const left = context.tokens(older) - context.tokens(parts.current);
    const tolerated = after <= budget ? (budget - shrinkTo) / 2 : minimumGain(context);
    if (worthwhile && (after <= shrinkTo || left <= tolerated)) return cleared;
    // The summary is made from the uncleared view, which says more and is still in the provider's cache.
    return await summarise(parts, signal) ?? (worthwhile ? cleared : undefined);
  };
};

/** Gives back the same message when there is nothing to clear, so that a placeholder never changes. */
function clear(message: Message): Message {
  if (message.role === "tool" && message.content.length > PLACEHOLDER.length) {
    return { ...message, content: PLACEHOLDER };
  }
  if (message.role !== "assistant" || (message.reasoning === "" && !message.hiddenTokens)) return message;
  return withoutReasoning(message);
}
