import type { Message } from "../agent/messages.ts";
import { foldedLedger, isLedger, ledgerOf } from "./ledger.ts";
import { minimumGain, split } from "./split.ts";
import type { StrategyFactory } from "./strategy.ts";
import { summariser } from "./summarise.ts";

/**
 * Keeps the user's words as they are, and replaces the steps between them with a ledger. What was pinned before stays
 * byte for byte, so the cached prefix grows; it is rewritten only when that frees a good part of the budget.
 */
export const pinned: StrategyFactory = (context) => {
  const summarise = summariser(context);
  const room = (context.budget + context.shrinkTo) / 2;
  return async ({ history, view }, signal) => {
    const before = context.size(view);
    if (before <= context.budget) return undefined;
    const parts = split(view, context);
    const viewOf = (older: readonly Message[]): Message[] => [...parts.head, ...older, ...parts.latest];

    let older = withLedgers(parts.older);
    const words = older.filter((message) => !isLedger(message));
    const folded = [...words, foldedLedger(history)];
    const pays = context.tokens(older) - context.tokens(folded) >= minimumGain(context);
    const crowded = context.size([...parts.head, ...older]) > room;
    if (crowded || (pays && context.size(viewOf(older)) > context.shrinkTo)) older = folded;

    // A bounded view and unbounded words cannot both be had. The bound wins, and the report says so.
    if (context.size([...parts.head, ...older]) > room) {
      const rewrite = await summarise(parts, signal);
      if (rewrite) context.notice("unpinned", "the user's words outgrew the budget, and were summarised");
      if (rewrite) return rewrite;
    }
    return before - context.size(viewOf(older)) >= minimumGain(context)
      ? { cause: "ledger", view: viewOf(older) }
      : undefined;
  };
};

function withLedgers(messages: readonly Message[]): Message[] {
  const result: Message[] = [];
  let steps: Message[] = [];
  for (const message of [...messages, undefined]) {
    if (message && (message.role !== "user" || message.kind === "correction")) {
      steps.push(message);
      continue;
    }
    if (steps.length > 0) result.push(ledgerOf(steps));
    if (message) result.push(message);
    steps = [];
  }
  return result;
}
