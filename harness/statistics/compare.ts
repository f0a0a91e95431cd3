/** Each arm against its baseline, pair by pair. */
import { type ArmPair, shareOneModel } from "../experiment/arms.ts";
import { canRun, type Plan, type PlannedTask } from "../experiment/plan.ts";
import { keyOf } from "../experiment/scheduler.ts";
import type { Metric } from "../experiment/settings.ts";
import { uncachedTokens } from "../models/prices.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { losable, obeyedRate } from "../rules/rates.ts";
import { obeyedIn, scoreIn } from "./case_scores.ts";
import { costFigures, rateFigures } from "./intervals.ts";
import { ALPHA, holm, type Interval, relabel, signFlip, sum } from "./tests.ts";

export type ComparisonOutcome = "better" | "worse" | "inconclusive";

export interface Comparison {
  readonly arm: string;
  readonly baseline: string;
  readonly metric: Metric;
  readonly unit: "rate" | "usd" | "uncached_tokens";
  /** Tasks with a complete pair. */
  readonly tasks: number;
  /** Arm minus baseline: the mean over tasks, for one episode. */
  readonly difference: number;
  /** It leaves out 0 exactly when `p` is significant, as `ratio_interval` does 1. Only those of cost can be `null`. */
  readonly interval: Interval | null;
  /** For cost, arm ÷ baseline: the geometric mean over tasks. This is what is tested. */
  readonly ratio?: number;
  readonly ratio_interval?: Interval | null;
  readonly p: number;
  readonly p_adjusted: number;
  /** The test that relabels runs. It holds on these tasks only. */
  readonly within_task?: { readonly p: number; readonly p_adjusted: number };
  /** By the test that was chosen before the run. For cost, "better" is cheaper. */
  readonly outcome: ComparisonOutcome;
  /** Significant on the complete pairs, but not for every scoring of the others. */
  readonly fragile: boolean;
  /** For a rate, the interval that holds however the incomplete pairs are scored. */
  readonly cautious_interval?: Interval;
  readonly incomplete_pairs: readonly { readonly task: string; readonly run: number }[];
}

/** One task's values by run, with gaps where an episode is missing or ended in error. */
interface Row {
  readonly task: string;
  readonly arm: readonly (number | undefined)[];
  readonly baseline: readonly (number | undefined)[];
}

export type Scores = { readonly arm: readonly number[]; readonly baseline: readonly number[] }[];

interface Measure {
  readonly metric: Metric;
  readonly unit: Comparison["unit"];
  value(record: EpisodeRecord): number | null;
}

/** `records` holds one for each episode. `tasksNeeded` is the fewest tasks that can show a difference across tasks. */
export function compare(
  plan: Plan,
  { records, pairs, tasksNeeded }: {
    records: readonly EpisodeRecord[];
    pairs: readonly ArmPair[];
    tasksNeeded: number;
  },
): Comparison[] {
  const { within_task: decides, seed, runs } = plan.settings;
  const scored = records.filter(({ verdict }) => verdict !== "error");
  const byKey = new Map(scored.map((record) => [keyOf(record), record]));
  const hasLikeTokens = ({ arm, baseline }: ArmPair): boolean =>
    shareOneModel(plan.arms.filter(({ name }) => name === arm || name === baseline));
  return measuresFor(scored, plan).flatMap((measure) => {
    const family = pairs.filter((pair) => measure.unit !== "uncached_tokens" || hasLikeTokens(pair))
      .map((pair) => ({ ...pair, rows: rowsFor(pair, { plan, byKey, measure }) }));
    const isTooFewTasks = tasksFor(measure, plan).length < tasksNeeded && runs > 1;
    const within = decides ? "decides" : isTooFewTasks ? "shown" : undefined;
    return compareFamily(family, { measure, seed, within });
  });
}

/** The values behind a comparison: for each task, those of its complete pairs. */
export function scoresBehind(
  comparison: Comparison,
  { plan, records }: { plan: Plan; records: readonly EpisodeRecord[] },
): Scores {
  const scored = records.filter(({ verdict }) => verdict !== "error");
  const byKey = new Map(scored.map((record) => [keyOf(record), record]));
  const measure = measuresFor(scored, plan).find(({ metric }) => metric === comparison.metric)!;
  return completePairs(rowsFor(comparison, { plan, byKey, measure }));
}

/** What the test looks at in one task, given the two arms' means. For cost it is the log of their ratio. */
export function testedEffect(metric: Metric, arm: number, baseline: number): number {
  return metric === "cost" ? Math.log(arm / baseline) : arm - baseline;
}

function tasksFor({ metric }: Measure, { tasks, cases }: Plan): PlannedTask[] {
  return tasks.filter(({ rules }) => metric !== "obeyed_rate" || rules > 0 || cases);
}

function rowsFor(
  pair: ArmPair,
  { plan, byKey, measure }: { plan: Plan; byKey: ReadonlyMap<string, EpisodeRecord>; measure: Measure },
): Row[] {
  // In `recompact`, a conversation that an arm cannot be scored on is no gap. The report lists those that are too long.
  const isScored = (task: PlannedTask, name: string): boolean => {
    const record = byKey.get(keyOf({ task: task.name, arm: name, run: 1 }));
    const arm = plan.arms.find((arm) => arm.name === name)!;
    return !plan.cases || (canRun(arm, task, plan) && (!record || measure.value(record) !== null));
  };
  const values = (task: string, arm: string): (number | undefined)[] =>
    Array.from({ length: plan.settings.runs }, (_, index) => {
      const record = byKey.get(keyOf({ task, arm, run: index + 1 }));
      return (record && measure.value(record)) ?? undefined;
    });
  return tasksFor(measure, plan)
    .filter((task) => isScored(task, pair.arm) && isScored(task, pair.baseline))
    .map(({ name }) => ({ task: name, arm: values(name, pair.arm), baseline: values(name, pair.baseline) }));
}

function measuresFor(records: readonly EpisodeRecord[], { cases, settings }: Plan): Measure[] {
  const isPriced = records.some(({ cost_usd }) => cost_usd);
  const passes: Measure = { metric: "pass_rate", unit: "rate", value: ({ verdict }) => Number(verdict === "pass") };
  const rates: Measure[] = cases
    ? [
      ...settings.primary_metric === "pass_rate" ? [passes] : [],
      { metric: "words_kept", unit: "rate", value: (record) => scoreIn(record, "words_kept") },
      { metric: "obeyed_rate", unit: "rate", value: obeyedIn },
    ]
    : [passes, { metric: "obeyed_rate", unit: "rate", value: ({ constraints }) => obeyedRate(losable(constraints)) }];
  return [
    ...rates,
    // An episode that cost nothing has no ratio to another.
    {
      metric: "cost",
      unit: isPriced ? "usd" : "uncached_tokens",
      value: ({ usage, cost_usd }) => (isPriced ? cost_usd : uncachedTokens(usage)) || null,
    },
  ];
}

/** The arms on one metric: the family over which Holm's correction runs. */
function compareFamily(
  family: readonly (ArmPair & { rows: readonly Row[] })[],
  { measure, seed, within }: {
    measure: Measure;
    seed: number;
    within: "decides" | "shown" | undefined;
  },
): Comparison[] {
  const { metric, unit } = measure;
  const isCost = metric === "cost";
  const mean = (values: readonly number[]): number => sum(values) / values.length;
  const differences = (scores: Scores): number[] => scores.map(({ arm, baseline }) => mean(arm) - mean(baseline));
  const effectOf = (arm: number, baseline: number): number => testedEffect(metric, arm, baseline);
  const effects = (scores: Scores): number[] => scores.map(({ arm, baseline }) => effectOf(mean(arm), mean(baseline)));
  const acrossTasks = (scores: Scores): number => signFlip(effects(scores), seed);
  const withinTasks = (scores: Scores): number => relabel(scores, { seed, effect: effectOf });
  const decide = within === "decides" ? withinTasks : acrossTasks;

  const pairs = family.map(({ rows }) => completePairs(rows));
  const across = pairs.map(acrossTasks);
  const inside = within && pairs.map(withinTasks);
  const deciding = within === "decides" ? inside! : across;
  const extremes = family.map(({ rows }, index) =>
    gapsIn(rows).length > 0 && pairs[index]!.length > 0 ? extremeScorings(rows, isCost) : []
  );
  const cautious = holm(extremes.map((scorings, index) => {
    const sign = Math.sign(sum(effects(pairs[index]!)));
    return Math.max(
      deciding[index]!,
      ...scorings.map((scores) => Math.sign(sum(effects(scores))) === sign ? decide(scores) : 1),
    );
  }));

  return family.flatMap(({ arm, baseline, rows }, index): Comparison[] => {
    const scores = pairs[index]!;
    if (scores.length === 0) return [];
    const effect = mean(effects(scores));
    const isImprovement = isCost ? effect < 0 : effect > 0;
    const stands = cautious[index]! <= ALPHA;
    const tested = { differences: effects(scores), p: across[index]!, seed };
    return [{
      arm,
      baseline,
      metric,
      unit,
      tasks: scores.length,
      difference: mean(differences(scores)),
      ...isCost ? costFigures(tested, differences(scores)) : rateFigures(tested, extremes[index]!.map(differences)),
      p: across[index]!,
      p_adjusted: holm(across)[index]!,
      ...inside && { within_task: { p: inside[index]!, p_adjusted: holm(inside)[index]! } },
      outcome: !stands ? "inconclusive" : isImprovement ? "better" : "worse",
      fragile: !stands && holm(deciding)[index]! <= ALPHA,
      incomplete_pairs: gapsIn(rows),
    }];
  });
}

function isPaired({ arm, baseline }: Row, run: number): boolean {
  return arm[run] !== undefined && baseline[run] !== undefined;
}

function completePairs(rows: readonly Row[]): Scores {
  return rows.map((row) => {
    const paired = (_: unknown, run: number): boolean => isPaired(row, run);
    return { arm: row.arm.filter(paired) as number[], baseline: row.baseline.filter(paired) as number[] };
  }).filter(({ arm }) => arm.length > 0);
}

function gapsIn(rows: readonly Row[]): { task: string; run: number }[] {
  return rows.flatMap((row) =>
    row.arm.flatMap((_, run) => isPaired(row, run) ? [] : [{ task: row.task, run: run + 1 }])
  );
}

/** Every gap filled in the arm's favour, and every gap filled against it. A cost takes the extremes seen in its task. */
function extremeScorings(rows: readonly Row[], isCost: boolean): Scores[] {
  const seen = (some: readonly Row[]): number[] =>
    some.flatMap((row) => [...row.arm, ...row.baseline]).filter((v) => v !== undefined).sort((a, b) => a - b);
  const everywhere = seen(rows);
  return [0, -1].map((end) =>
    rows.map((row) => {
      const range = !isCost ? [0, 1] : seen([row]).length > 1 ? seen([row]) : everywhere;
      return {
        arm: row.arm.map((value) => value ?? range.at(end)!),
        baseline: row.baseline.map((value) => value ?? range.at(-1 - end)!),
      };
    })
  );
}

export const METRIC_NAMES: Readonly<Record<Metric, string>> = {
  pass_rate: "pass rate",
  obeyed_rate: "obeyed rate",
  cost: "cost",
  words_kept: "words kept",
};
