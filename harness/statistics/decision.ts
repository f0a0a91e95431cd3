/** From comparisons to a decision. */
import type { ArmPair } from "../experiment/arms.ts";
import type { Plan } from "../experiment/plan.ts";
import { type Metric, METRICS } from "../experiment/settings.ts";
import type { CaseSummary } from "./cases.ts";
import type { Comparison, ComparisonOutcome } from "./compare.ts";

export type Answer = "yes" | "no" | "unknown";

export interface Decision extends ArmPair {
  /** On the primary metric. */
  readonly outcome: ComparisonOutcome;
  /** The rates, and the primary metric, in which it is significantly worse. */
  readonly worse_in: readonly Metric[];
  /** With a margin: whether no rate is worse by more than it, and whether the arm is also cheaper. */
  readonly no_worse?: Answer;
  readonly cheaper_and_no_worse?: Answer;
}

export function decide(
  plan: Plan,
  { comparisons, pairs }: { comparisons: readonly Comparison[]; pairs: readonly ArmPair[] },
): Decision[] {
  const { primary_metric, margin } = plan.settings;
  return pairs.map(({ arm, baseline }) => {
    const on = (metric: Metric): Comparison | undefined =>
      comparisons.find((item) => item.arm === arm && item.metric === metric);
    const outcome = on(primary_metric)?.outcome ?? "inconclusive";
    const worse_in = METRICS.filter((metric) =>
      (metric !== "cost" || metric === primary_metric) && on(metric)?.outcome === "worse"
    );
    if (margin === null) return { arm, baseline, outcome, worse_in };
    const hasRules = plan.cases ? on("obeyed_rate") : plan.tasks.some(({ rules }) => rules > 0);
    const rates: Metric[] = [plan.cases ? "words_kept" : "pass_rate", ...hasRules ? ["obeyed_rate" as const] : []];
    const intervals = rates.map((metric) => on(metric)?.cautious_interval ?? [-1, 1]);
    const no_worse = intervals.every(([low]) => low > -margin)
      ? "yes"
      : intervals.some(([, high]) => high < -margin)
      ? "no"
      : "unknown";
    const cost = on("cost")?.outcome;
    const both = no_worse === "no" || cost === "worse"
      ? "no"
      : no_worse === "yes" && cost === "better"
      ? "yes"
      : "unknown";
    return { arm, baseline, outcome, worse_in, no_worse, cheaper_and_no_worse: both };
  });
}

/**
 * The exit code under --gate: 3 if an arm is worse, else 4 if one is undecided, else 0. With a margin, "no worse" is enough.
 * An arm that wins on the primary metric but is significantly worse in a rate is worse. Controls do not count.
 * Where cases name instructions to keep, those decide in place of an undecided test.
 */
export function gateCode(
  plan: Plan,
  { decisions, cases }: { decisions: readonly Decision[]; cases?: CaseSummary },
): number {
  const codes = { better: 0, yes: 0, worse: 3, no: 3, inconclusive: 4, unknown: 4 };
  const found = decisions.filter(({ arm }) => plan.arms.find(({ name }) => name === arm)!.rules === "given")
    .map(({ outcome, worse_in, no_worse }) =>
      worse_in.some((metric) => metric === "cost" || no_worse !== "yes") ? 3 : codes[no_worse ?? outcome]
    );
  if (cases?.required.length) return found.includes(3) || cases.required.some(({ kept }) => !kept) ? 3 : 0;
  return found.includes(3) ? 3 : found.includes(4) || found.length === 0 ? 4 : 0;
}
