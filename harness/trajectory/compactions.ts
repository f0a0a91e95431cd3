/** What each compaction took out of the context, and what it put there. */
import { commonLength } from "../text/shorten.ts";
import { missingFrom, type Step, stepsOf } from "./steps.ts";
import { type Call, type Hash, messageAt, type Trajectory } from "./trajectory.ts";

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
    cause: causeOf(step, trajectory),
    removed: missingFrom(step.input, step.rewrittenFrom!),
    added: missingFrom(step.rewrittenFrom!, step.input),
    summaryCalls: summaryCalls.get(step.call) ?? [],
  }));
}

/** Why a step's input was rewritten. */
export function causeOf({ call: { hints }, isCompacted, input, rewrittenFrom }: Step, trajectory: Trajectory): string {
  if (hints.cause) return hints.cause;
  if (isCompacted) return hints.isAfterSummary ? "summary" : "compaction";
  const changed = rewrittenFrom![commonLength(rewrittenFrom!, input)];
  return changed && messageAt(trajectory, changed).role === "system" ? "system prompt" : "edit";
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
