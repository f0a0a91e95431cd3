import { isUserTurn, type Message } from "../agent/messages.ts";
import type { StrategyContext } from "./strategy.ts";

/** A view in the parts that a compaction treats differently. `[...head, ...older, ...latest]` is the view. */
export interface Split {
  /** The system prompt. */
  readonly head: readonly Message[];
  /** What may be rewritten, but for `current` if it stands here. */
  readonly older: readonly Message[];
  /** The latest whole steps, with any user message between them. */
  readonly latest: readonly Message[];
  /** The current user turn, where it is in `older`. */
  readonly current: readonly Message[];
}

/**
 * Cuts only before an assistant or a user message, so a call never parts from its result. The newest step or turn is
 * always in `latest`, whatever its size: the model has not read it yet.
 */
export function split(view: readonly Message[], context: StrategyContext): Split {
  const head = view.slice(0, view[0]?.role === "system" ? 1 : 0);
  const turn = view.findLastIndex(isUserTurn);
  const currentBefore = (index: number): Message[] => turn >= 0 && turn < index ? [view[turn]!] : [];
  let cut = view.length;
  let steps = 0;
  for (let index = view.length - 1; index >= head.length; index--) {
    const message = view[index]!;
    if (message.role === "tool") continue;
    if (message.role === "user" && index !== turn && message.kind !== "correction" && message.kind !== "note") break;
    if (message.role === "assistant") steps++;
    const size = context.size([...head, ...currentBefore(index), ...view.slice(index)]);
    if (cut < view.length && (steps > context.keepSteps || size > context.shrinkTo)) break;
    cut = index;
  }
  return { head, older: view.slice(head.length, cut), latest: view.slice(cut), current: currentBefore(cut) };
}

/** The least that a rewrite must free. Less is not worth a cache miss, and would let compaction loop. */
export function minimumGain({ budget, shrinkTo }: StrategyContext): number {
  return Math.min(budget / 5, (budget - shrinkTo) / 2);
}
