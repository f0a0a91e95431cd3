/** The arms that differ only in their context budget, and the best of them. */
import { type Arm, pairsAgainst } from "../experiment/arms.ts";
import type { Plan } from "../experiment/plan.ts";
import { groupBy } from "../math/totals.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { type ArmChoice, choose } from "./choice.ts";
import { compare, type Comparison } from "./compare.ts";
import { sensitivityOf } from "./power.ts";

export interface BudgetSweep {
  readonly name: string;
  /** From the smallest budget to the largest. */
  readonly arms: readonly Arm[];
}

/** `sideOf` keeps apart the arms of two experiments, which may have the same settings. */
export function budgetSweeps(arms: readonly Arm[], sideOf: (arm: Arm) => string = () => ""): BudgetSweep[] {
  const otherSettings = (arm: Arm): string =>
    JSON.stringify({ ...arm, name: sideOf(arm), context_budget: null, shrink_to: null });
  const budgeted = arms.filter(({ context_budget }) => context_budget !== null);
  // An arm that a list of budgets made is named like `compact@3000`.
  const stemOf = ({ name, context_budget }: Arm): string =>
    name.split("@").filter((part, index) => index === 0 || part !== String(context_budget)).join("@");
  const groups = groupBy(budgeted, (arm) => `${stemOf(arm) === arm.name ? "" : stemOf(arm)} ${otherSettings(arm)}`);
  return [...groups.values()]
    .filter((group) => new Set(group.map(({ context_budget }) => context_budget)).size > 1)
    .map((group) => group.toSorted((a, b) => a.context_budget! - b.context_budget!))
    .map((group) => ({ name: [...new Set(group.map(stemOf))].join(", "), arms: group }));
}

export interface SweepSummary {
  readonly name: string;
  readonly arms: readonly string[];
  /** Each smaller budget against the largest. */
  readonly comparisons: readonly Comparison[];
  readonly choice: ArmChoice;
}

/** The rule that chooses an arm, applied to each sweep as an experiment of its own, whose baseline is the largest budget. */
export function summariseSweeps(
  whole: Plan,
  { records: all, sideOf }: { records: readonly EpisodeRecord[]; sideOf?: ((arm: Arm) => string) | undefined },
): SweepSummary[] {
  return budgetSweeps(whole.arms, sideOf).flatMap(({ name, arms }) => {
    const plan = { ...whole, arms };
    const names = arms.map((arm) => arm.name);
    const records = all.filter(({ arm }) => names.includes(arm));
    const baseline = names.at(-1)!;
    const comparisons = compare(plan, { records, pairs: pairsAgainst(baseline, arms), tasksNeeded: 0 });
    const choice = choose(plan, { records, baseline, comparisons, sensitivity: sensitivityOf(plan) });
    return choice ? [{ name, arms: names, comparisons, choice }] : [];
  });
}

/** `compare` names its arms like `compact@3000@old`. */
export function comparedSide({ name }: Arm): string {
  return name.split("@").at(-1)!;
}
