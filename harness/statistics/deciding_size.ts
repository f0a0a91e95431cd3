/** How large an experiment would decide an undecided gate, if its differences and their spread stayed as they are. */
import type { Plan } from "../experiment/plan.ts";
import { groupBy, mean } from "../math/totals.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { type Comparison, scoresBehind, testedEffect } from "./compare.ts";
import { decide, type Decision, GATE_CODES, gateCode } from "./decision.ts";
import { ALPHA, holm, normalCdf, paddedIntervalOfSums, sum, type Sums, TIE, widenedToZero } from "./tests.ts";

/** Each is the whole number needed, with the other left as it is. `null` if none up to the limit would do. */
export interface DecidingSize {
  readonly tasks: number | null;
  readonly runs: number | null;
}

export const SEARCH_LIMITS = { tasks: 10_000, runs: 100 };

/** The tasks' differences in one comparison. Those of cost are log ratios. */
interface Observed extends Sums {
  readonly comparison: Comparison;
  /** The part of `squares` that is luck between runs, which more runs shrink. One run cannot show it. */
  readonly luck: number;
  /** The smallest difference that is not 0. */
  readonly step: number;
  readonly differing: number;
}

/** As multiples of the present design. */
interface Growth {
  readonly tasks: number;
  readonly runs: number;
}

export function decidingSize(
  plan: Plan,
  { records, comparisons, decisions }: {
    records: readonly EpisodeRecord[];
    comparisons: readonly Comparison[];
    decisions: readonly Decision[];
  },
): DecidingSize {
  const { runs, within_task: isWithinTask } = plan.settings;
  const tasks = plan.tasks.length;
  const observed = comparisons.map((comparison) => observe(comparison, { plan, records }));
  const families = [...groupBy(observed, ({ comparison }) => comparison.metric).values()];
  const decides = (growth: Growth): boolean => {
    const projected = families.flatMap((family) => project(family, { growth, isWithinTask }));
    const outcomes = decide(plan, { comparisons: projected, pairs: decisions });
    return gateCode(plan, { decisions: outcomes }) !== GATE_CODES.undecided;
  };
  return {
    tasks: sizesAbove(tasks, SEARCH_LIMITS.tasks).find((size) => decides({ tasks: size / tasks, runs: 1 })) ?? null,
    runs: sizesAbove(runs, SEARCH_LIMITS.runs).find((size) => decides({ tasks: 1, runs: size / runs })) ?? null,
  };
}

/** In steps of about 5%, since the estimate is no finer than that. */
function sizesAbove(size: number, limit: number): number[] {
  const sizes: number[] = [];
  for (let next = size + 1; next <= limit; next = Math.max(next + 1, Math.round(next * 1.05))) sizes.push(next);
  return sizes;
}

function observe(comparison: Comparison, results: { plan: Plan; records: readonly EpisodeRecord[] }): Observed {
  const isCost = comparison.metric === "cost";
  const scores = scoresBehind(comparison, results);
  const differences = scores.map(({ arm, baseline }) => testedEffect(comparison.metric, mean(arm)!, mean(baseline)!));
  // The delta method gives the variance of a log.
  const luckIn = (values: readonly number[]): number => varianceOfMean(values) / (isCost ? mean(values)! ** 2 : 1);
  const sizes = differences.map(Math.abs).filter((size) => size > TIE);
  return {
    comparison,
    tasks: differences.length,
    total: sum(differences),
    squares: sum(differences.map((value) => value ** 2)),
    luck: sum(scores.map(({ arm, baseline }) => luckIn(arm) + luckIn(baseline))),
    step: sizes.length > 0 ? Math.min(...sizes) : 0,
    differing: sizes.length,
  };
}

function varianceOfMean(values: readonly number[]): number {
  const count = values.length;
  const middle = mean(values)!;
  return count < 2 ? 0 : sum(values.map((value) => (value - middle) ** 2)) / (count - 1) / count;
}

/** The comparisons of one metric, as the larger experiment would have them. */
function project(
  family: readonly Observed[],
  { growth, isWithinTask }: { growth: Growth; isWithinTask: boolean },
): Comparison[] {
  const grown = family.map((observed) => grow(observed, growth));
  const adjusted = holm(grown.map(isWithinTask ? withinTaskP : signFlipP));
  return grown.map((observed, index) => {
    const { comparison, total } = observed;
    const isCost = comparison.metric === "cost";
    const isImprovement = isCost ? total < 0 : total > 0;
    const padded = paddedIntervalOfSums(observed);
    return {
      ...comparison,
      outcome: adjusted[index]! > ALPHA ? "inconclusive" : isImprovement ? "better" : "worse",
      ...!isCost && { cautious_interval: signFlipP(observed) > ALPHA ? widenedToZero(padded) : padded },
    };
  });
}

function grow(observed: Observed, growth: Growth): Observed {
  const { tasks, total, squares, luck, step, differing } = observed;
  const scatter = squares - total ** 2 / tasks;
  const removedLuck = Math.min(scatter, luck * (tasks - 1) / tasks) * (1 - 1 / growth.runs);
  return {
    ...observed,
    tasks: tasks * growth.tasks,
    total: total * growth.tasks,
    squares: (squares - removedLuck) * growth.tasks,
    luck: luck * growth.tasks / growth.runs,
    step: luck > 0 ? step / growth.runs : step,
    // Runs can part two arms that tied by luck.
    differing: (luck > 0 && growth.runs > 1 ? tasks : differing) * growth.tasks,
  };
}

/** The normal approximation with a continuity correction, and never below the least p that the exact test can give. */
function signFlipP({ total, squares, step, differing }: Observed): number {
  return Math.max(twoSidedP(Math.abs(total) - step, squares), Math.min(1, 2 / 2 ** differing));
}

/** With no luck between runs to go by, only the test across tasks can be projected. */
function withinTaskP(observed: Observed): number {
  const { total, step, luck } = observed;
  return luck > 0 ? twoSidedP(Math.abs(total) - step, luck) : signFlipP(observed);
}

function twoSidedP(distance: number, variance: number): number {
  return distance > TIE ? 2 * normalCdf(-distance / Math.sqrt(variance)) : 1;
}
