import { minimumGain, split } from "./split.ts";
import type { StrategyFactory } from "./strategy.ts";

/** Past the budget, keeps the current turn and as many of the latest messages as fit. It writes no summary. */
export const latest: StrategyFactory = (context) => ({ view }) => {
  if (context.size(view) <= context.budget) return undefined;
  const { head, older, latest, current } = split(view, context);
  let room = context.shrinkTo - context.size([...head, ...current, ...latest]);
  let start = older.length;
  for (let index = older.length - 1; index >= 0; index--) {
    room -= current.includes(older[index]!) ? 0 : context.tokens([older[index]!]);
    if (room < 0) break;
    if (older[index]!.role !== "tool") start = index;
  }
  const kept = older.slice(start);
  const shorter = [...head, ...current.filter((turn) => !kept.includes(turn)), ...kept, ...latest];
  // Some providers want the user to speak first.
  if (shorter[head.length]?.role === "assistant") {
    shorter.splice(head.length, 0, { role: "user", kind: "note", content: "[Earlier messages were removed.]" });
  }
  return context.size(view) - context.size(shorter) >= minimumGain(context)
    ? { cause: "drop", view: shorter }
    : undefined;
};
