/** What each compaction took out of the context, and what it put there. */
import type { Call, Hash, Trajectory } from "../trajectory/trajectory.ts";
import { type Step, stepsOf } from "./steps.ts";

export interface Compaction {
  /** The step whose input it made. */
  readonly step: Step;
  readonly cause: string;
  readonly removed: readonly Hash[];
  readonly added: readonly Hash[];
  /** The strategy's calls since the step before. */
  readonly summaryCalls: readonly Call[];
}

export function compactionsOf(trajectory: Trajectory, steps: readonly Step[] = stepsOf(trajectory)): Compaction[] {
  const summaryCalls = summaryCallsByStep(trajectory);
  return steps.filter(({ isCompacted }) => isCompacted).map((step) => ({
    step,
    cause: causeOf(step),
    removed: missingFrom(step.input, step.rewrittenFrom!),
    added: missingFrom(step.rewrittenFrom!, step.input),
    summaryCalls: summaryCalls.get(step.call) ?? [],
  }));
}

/** Why a step's input was rewritten. */
export function causeOf({ call, isCompacted }: Step): string {
  return call.hints.cause ?? (isCompacted ? "compaction" : "system prompt");
}

/** For each of the agent's calls, the strategy's calls between it and the one before. */
export function summaryCallsByStep({ calls }: Trajectory): Map<Call, Call[]> {
  const found = new Map<Call, Call[]>();
  const waiting: Call[] = [];
  for (const call of calls) {
    if (call.role === "summary") waiting.push(call);
    if (call.role === "agent") found.set(call, waiting.splice(0));
  }
  return found;
}

function missingFrom(list: readonly Hash[], wanted: readonly Hash[]): Hash[] {
  const present = new Set(list);
  return wanted.filter((hash) => !present.has(hash));
}
