/** What each compaction took out of the context, and what it put there. */
import { type Step, stepsOf } from "./steps.ts";
import { type Call, type Hash, missingFrom, type Rewrite, type Trajectory } from "./trajectory.ts";

export interface Compaction extends Rewrite {
  /** The first step of its thread after it. A log can end before there is one. */
  readonly step: Step | undefined;
  readonly removed: readonly Hash[];
  readonly added: readonly Hash[];
  /** The sizes of the prompts around it, where they are known. */
  readonly tokens: { readonly before: number | null; readonly after: number | null };
  /** The number, among the steps that a model answered, of the first after it. */
  readonly nextAnswered: number;
}

export function compactionsOf(trajectory: Trajectory, steps: readonly Step[] = stepsOf(trajectory)): Compaction[] {
  return trajectory.rewrites.filter(({ isCompaction }) => isCompaction).map((rewrite) => {
    const later = steps.filter(({ rewrites }) => rewrites.includes(rewrite));
    const next = later.find(({ call }) => call.reply);
    const last = next ? next.last : steps.findLast(({ call }) => call.reply && call.thread === rewrite.thread);
    const size = (step: Step | undefined): number | null => step?.call.reply?.usage.prompt ?? null;
    return {
      ...rewrite,
      step: later[0],
      removed: missingFrom(rewrite.after, rewrite.before),
      added: missingFrom(rewrite.before, rewrite.after),
      tokens: { before: rewrite.tokensBefore ?? size(last), after: size(next) },
      nextAnswered: next?.answered ?? steps.filter(({ call }) => call.reply).length + 1,
    };
  });
}

/** `encrypted_summary`: the provider wrote it, and only the provider can read it. */
export type CompactionMethod = "summary" | "encrypted_summary" | "no_summary";

export function compactionMethod({ cause, isSummaryHidden }: Rewrite): CompactionMethod {
  if (isSummaryHidden) return "encrypted_summary";
  return cause === "summary" ? "summary" : "no_summary";
}

/** For each of the agent's calls, the calls for a summary between it and the one before. */
export function summaryCallsByStep({ calls }: Trajectory): Map<Call, Call[]> {
  const found = new Map<Call, Call[]>();
  const waiting: Call[] = [];
  for (const call of calls) {
    if (call.role === "summary") waiting.push(call);
    if (call.role === "agent" && waiting.length > 0) found.set(call, waiting.splice(0));
  }
  return found;
}
