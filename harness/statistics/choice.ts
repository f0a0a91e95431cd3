/** Which arm to choose: the cheapest that is not shown to be worse. docs/results.md has the rule. */
import { totalOf } from "../analysis/cost.ts";
import { type Arm, type ArmPair, pairsAgainst, shareOneModel } from "../experiment/arms.ts";
import type { Plan } from "../experiment/plan.ts";
import type { Metric } from "../experiment/settings.ts";
import { groupBy, ratio, share } from "../math/totals.ts";
import { uncachedTokens } from "../models/prices.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { losable, obeyedRate } from "../rules/rates.ts";
import { compare, type Comparison } from "./compare.ts";
import { costsLessPerSolved } from "./cost_per_solved.ts";
import type { Sensitivity } from "./power.ts";

export interface Candidate {
  readonly arm: string;
  /** In `unit`. */
  readonly cost_per_solved: number | null;
}

/**
 * - `few_tasks`: the design can find no difference, so "not shown to be worse" says nothing.
 * - `uneven`: the arms finished different episodes.
 * - `close_cost`: it is not shown to cost less than every other candidate.
 * - `outside_margin`: it is not shown to be within the margin of the reference.
 */
export type Doubt = "few_tasks" | "uneven" | "close_cost" | "outside_margin";

export interface ArmChoice {
  /** `null` if no arm is left, or the cost of one that is left is unknown. */
  readonly arm: string | null;
  readonly unit: "usd" | "uncached_tokens";
  /** The arms that solved something and are not shown to be worse, cheapest first. */
  readonly candidates: readonly Candidate[];
  readonly worse: readonly { readonly arm: string; readonly than: string }[];
  /** The baseline, or the arm that is shown to be better than it. */
  readonly reference: string;
  /** Where the reference is not the baseline: each other arm's rates against it. */
  readonly comparisons?: readonly Comparison[];
  readonly margin: number;
  /** The lowest end of the chosen arm's intervals against the reference. */
  readonly worst_case?: { readonly metric: Metric; readonly difference: number };
  /** The cheapest candidate that `arm` is not shown to cost less than. */
  readonly close_to?: string;
  /** Why the evidence is too thin to choose `arm`. Empty if it is not. */
  readonly too_thin: readonly Doubt[];
}

export interface ChoiceEvidence {
  readonly records: readonly EpisodeRecord[];
  readonly baseline: string;
  /** Each arm against the baseline. */
  readonly comparisons: readonly Comparison[];
  readonly sensitivity: Sensitivity;
}

/** Without `--margin`, an arm that may be this much worse in a rate is not recommended. The figure is our own choice. */
const DEFAULT_MARGIN = 0.2;

/** Gives nothing where there are not two arms to choose between. */
export function choose(plan: Plan, evidence: ChoiceEvidence): ArmChoice | undefined {
  const { baseline, comparisons, sensitivity } = evidence;
  const arms = usableArms(plan.arms);
  if (arms.length < 2) return undefined;
  const names = arms.map(({ name }) => name);
  const records = evidence.records.filter(({ verdict }) => verdict !== "error");
  const byArm = groupBy(records, ({ arm }) => arm);
  const test = (pairs: readonly ArmPair[]): Comparison[] => compare(plan, { records, pairs, tasksNeeded: 0 });

  const againstBaseline = names.includes(baseline) ? comparisons.filter(({ arm }) => names.includes(arm)) : [];
  const reference = referenceOf(names, { baseline, againstBaseline, byArm });
  const againstReference = reference === baseline ? againstBaseline : test(pairsAgainst(reference, arms));
  const worse = worseArms([...againstBaseline, ...againstReference], plan.settings.margin);

  const unit = shareOneModel(arms) && records.every(({ cost_usd }) => cost_usd === null) ? "uncached_tokens" : "usd";
  const candidates = names.filter((name) => !worse.some(({ arm }) => arm === name))
    .flatMap((arm) => candidateOf(arm, { records: byArm.get(arm) ?? [], unit }))
    .sort((a, b) => (a.cost_per_solved ?? Number.MAX_VALUE) - (b.cost_per_solved ?? Number.MAX_VALUE));
  const [first, second] = candidates;
  const margin = plan.settings.margin ?? DEFAULT_MARGIN;
  const tested = reference !== baseline && { comparisons: againstReference.filter(isRate) };
  const about = { unit, candidates, worse, reference, ...tested, margin } as const;
  if (!first || (second && candidates.some(({ cost_per_solved }) => cost_per_solved === null))) {
    return { arm: null, ...about, too_thin: [] };
  }

  const worst = worstCase(againstReference.filter(({ arm }) => arm === first.arm));
  const hasRivals = names.length - worse.length > 1;
  const episodesOfArm = (arm: string): string => (byArm.get(arm) ?? []).map(({ task, run }) => `${task} ${run}`).join();
  const costOf = ({ usage, cost_usd }: EpisodeRecord): number => (unit === "usd" ? cost_usd : uncachedTokens(usage))!;
  const costTest = { costOf, withinTask: plan.settings.within_task, seed: plan.settings.seed };
  // It has to beat them all, so these tests need no correction for their number.
  const close = candidates.slice(1).find(({ arm }) =>
    !costsLessPerSolved(byArm.get(first.arm)!, byArm.get(arm)!, costTest)
  );
  const doubts: [Doubt, unknown][] = [
    ["few_tasks", hasRivals && sensitivity.detectable_difference === null],
    ["uneven", names.some((name) => episodesOfArm(name) !== episodesOfArm(first.arm))],
    ["close_cost", close],
    ["outside_margin", worst && worst.difference <= -margin],
  ];
  const too_thin = doubts.filter(([, applies]) => applies).map(([doubt]) => doubt);
  return { arm: first.arm, ...about, ...worst && { worst_case: worst }, ...close && { close_to: close.arm }, too_thin };
}

/** A control, or an arm with an injected error beside arms without, is no setup that anybody would use. */
function usableArms(arms: readonly Arm[]): Arm[] {
  const told = arms.filter(({ rules }) => rules === "given");
  const undisturbed = told.filter(({ inject_error }) => !inject_error);
  return undisturbed.length > 0 ? undisturbed : told;
}

function isRate({ metric }: Comparison): boolean {
  return metric !== "cost";
}

/** The baseline, unless another arm is significantly better in a rate: then the one of those with the highest rates. */
function referenceOf(
  names: readonly string[],
  { baseline, againstBaseline, byArm }: {
    baseline: string;
    againstBaseline: readonly Comparison[];
    byArm: ReadonlyMap<string, readonly EpisodeRecord[]>;
  },
): string {
  if (!names.includes(baseline)) return names[0]!;
  const better = againstBaseline.filter((item) => isRate(item) && item.outcome === "better").map(({ arm }) => arm);
  const rates = (arm: string): number => {
    const records = byArm.get(arm)!;
    const rules = losable(records.flatMap(({ constraints }) => constraints));
    const obeyed = obeyedRate(rules) ?? 0;
    return share(records.map(({ verdict }) => verdict === "pass"))! + obeyed;
  };
  return better.sort((a, b) => rates(b) - rates(a))[0] ?? baseline;
}

/** Both sides of a comparison can lose it. A loss that is shown to be within the margin does not count. */
function worseArms(comparisons: readonly Comparison[], margin: number | null): ArmChoice["worse"] {
  const losses = comparisons.filter((item) => isRate(item) && item.outcome !== "inconclusive").flatMap((item) => {
    const [low, high] = item.cautious_interval!;
    const hasLost = item.outcome === "worse";
    const largestLoss = hasLost ? -low : high;
    if (margin !== null && largestLoss < margin) return [];
    return [hasLost ? { arm: item.arm, than: item.baseline } : { arm: item.baseline, than: item.arm }];
  });
  return [...groupBy(losses, ({ arm }) => arm).values()].map((own) => own.at(-1)!);
}

function candidateOf(
  arm: string,
  { records, unit }: { records: readonly EpisodeRecord[]; unit: ArmChoice["unit"] },
): Candidate[] {
  const solved = records.filter(({ verdict }) => verdict === "pass").length;
  const { usage, cost_usd } = totalOf(records);
  return solved === 0
    ? []
    : [{ arm, cost_per_solved: ratio(unit === "usd" ? cost_usd : uncachedTokens(usage), solved) }];
}

function worstCase(comparisons: readonly Comparison[]): ArmChoice["worst_case"] {
  const ends = comparisons.filter(isRate).map(({ metric, cautious_interval }) => ({
    metric,
    difference: cautious_interval![0],
  }));
  return ends.sort((a, b) => a.difference - b.difference)[0];
}
