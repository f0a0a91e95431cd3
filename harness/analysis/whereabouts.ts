/** Whether the model still had an instruction at a step, and if not, which compaction took it away. */
import { groupBy } from "../math/totals.ts";
import { mainWordsIn } from "../rules/terms.ts";
import { type Branch, branchAt } from "../trajectory/branch.ts";
import type { Step } from "../trajectory/steps.ts";
import { type Hash, hashesIn, messagesOf, type Trajectory } from "../trajectory/trajectory.ts";
import type { Incident } from "./incident.ts";

export interface Sought {
  /** Of the message that gave it, in the history. It is -1 for a rule that the log does not hold. */
  readonly position: number;
  /** Another text states it if one of its sentences has all the terms of one of these lists. */
  readonly wordings: readonly (readonly string[])[];
  /** Then that sentence must forbid it too. */
  readonly isProhibition: boolean;
}

/** The line of the conversation that leads to a step, without what the user went back on. */
export function branchOf(trajectory: Trajectory, { call }: Step): Branch {
  const index = trajectory.calls.indexOf(call);
  const rewrites = trajectory.rewrites.filter(({ calls }) => calls <= index).length;
  return branchAt(trajectory, { position: call.position, rewrites });
}

/** It goes by the words, so a summary that keeps the instruction in quite other words counts as losing it. */
export function whereabouts(
  trajectory: Trajectory,
  { sought, step }: { sought: Sought; step: Step },
): Pick<Incident, "in_context" | "dropped_compaction"> {
  if (sought.position < 0) return { in_context: null, dropped_compaction: null };
  const has = (hashes: readonly Hash[]): boolean =>
    hashes.includes(trajectory.history[sought.position]!.item) ||
    // What a tool or the model says does not have the user's authority.
    messagesOf(trajectory, hashes).some(({ role, content }) =>
      (role === "user" || role === "system") && states(content, sought)
    );
  if (has(hashesIn(step.call.context))) return { in_context: true, dropped_compaction: null };
  const since = branchOf(trajectory, step).compactions.filter(({ position, thread }) =>
    position > sought.position && thread === step.call.thread
  );
  if (since.length === 0 || since.at(-1)!.isSummaryHidden) return { in_context: null, dropped_compaction: null };
  const dropping = since[since.findLastIndex(({ after }) => has(after)) + 1];
  const own = trajectory.rewrites.filter(({ isCompaction, isCopy }) => isCompaction && !isCopy);
  return { in_context: false, dropped_compaction: own.indexOf(dropping!) + 1 || null };
}

function states(text: string, { wordings, isProhibition }: Sought): boolean {
  const words = mainWordsIn(text).filter(({ negated }) => !isProhibition || negated !== false);
  return [...groupBy(words, ({ sentence }) => sentence).values()].some((sentence) =>
    wordings.some((terms) => terms.every((term) => sentence.some(({ text }) => text === term)))
  );
}
