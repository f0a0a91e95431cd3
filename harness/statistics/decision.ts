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
    const intervals = ratesUnderMargin(plan, { arm, comparisons }).map((metric) =>
      on(metric)?.cautious_interval ?? [-1, 1]
    );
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

/** The rates that must be within the margin. */
export function ratesUnderMargin(
  { cases, tasks }: Plan,
  { arm, comparisons }: { arm: string; comparisons: readonly Comparison[] },
): Metric[] {
  const hasRules = cases
    ? comparisons.some((item) => item.arm === arm && item.metric === "obeyed_rate")
    : tasks.some(({ rules }) => rules > 0);
  return [cases ? "words_kept" : "pass_rate", ...hasRules ? ["obeyed_rate" as const] : []];
}

export const GATE_CODES = { passed: 0, failed: 3, undecided: 4 } as const;
export type GateCode = typeof GATE_CODES[keyof typeof GATE_CODES];

/** Controls do not count. */
export function gatedDecisions({ arms }: Plan, decisions: readonly Decision[]): Decision[] {
  return decisions.filter(({ arm }) => arms.find(({ name }) => name === arm)!.rules === "given");
}

/** With a margin, "no worse" is enough. An arm that wins on the primary metric but is significantly worse in a rate fails. */
export function armGateCode({ outcome, worse_in, no_worse }: Decision): GateCode {
  const { passed, failed, undecided } = GATE_CODES;
  if (worse_in.some((metric) => metric === "cost" || no_worse !== "yes")) return failed;
  const codes = { better: passed, yes: passed, worse: failed, no: failed, inconclusive: undecided, unknown: undecided };
  return codes[no_worse ?? outcome];
}

/** The exit code under --gate. Where cases name instructions to keep, those decide in place of an undecided test. */
export function gateCode(
  plan: Plan,
  { decisions, cases }: { decisions: readonly Decision[]; cases?: CaseSummary },
): GateCode {
  const { passed, failed, undecided } = GATE_CODES;
  const found = gatedDecisions(plan, decisions).map(armGateCode);
  if (found.includes(failed)) return failed;
  if (cases?.required.some(({ kept }) => !kept)) return failed;
  if (cases?.required.length) return cases.too_short.length > 0 ? undecided : passed;
  return found.includes(undecided) || found.length === 0 ? undecided : passed;
}
