/** The one analysis of a conversation. `experiment`, `record` and `analyze` all start from it. */
import { type FollowedText, followUserWords } from "../rules/user_words.ts";
import { type Compaction, compactionsOf } from "../trajectory/compactions.ts";
import { type Step, stepsOf } from "../trajectory/steps.ts";
import type { Call, Trajectory } from "../trajectory/trajectory.ts";
import { type CacheBreak, cacheBreaksOf } from "./cache_breaks.ts";
import { type Charge, chargeFor } from "./cost.ts";
import type { Incident, IncidentOptions } from "./incident.ts";
import { incidentsIn } from "./incidents.ts";

/** What another log has too counts there, so it is only among the steps. */
export interface Analysis {
  readonly trajectory: Trajectory;
  readonly steps: readonly Step[];
  /** One for each call that a model answered. */
  readonly charges: readonly (Charge & { readonly call: Call })[];
  readonly compactions: readonly Compaction[];
  readonly cacheBreaks: readonly CacheBreak[];
  /** What became of the user's words, and of these rules, at each compaction. */
  follow(rules: readonly string[]): FollowedText[];
  /** Where the user's instructions, and these rules, were broken or had to be repeated. */
  incidents(options: IncidentOptions): Incident[];
}

export function analyse(trajectory: Trajectory): Analysis {
  const steps = stepsOf(trajectory);
  const compactions = compactionsOf(trajectory, steps).filter(({ isCopy }) => !isCopy);
  const paid = trajectory.calls.filter(({ reply, isCopy }) => reply && !isCopy);
  return {
    trajectory,
    steps,
    charges: paid.map((call) => Object.assign(chargeFor(call, trajectory), { call })),
    compactions,
    cacheBreaks: cacheBreaksOf(trajectory, steps),
    follow: (rules) => compactions.length > 0 ? followUserWords(trajectory, rules) : [],
    incidents: (options) => incidentsIn(trajectory, steps, options),
  };
}
