/** The arms that differ only in their context budget. */
import type { Arm } from "../experiment/arms.ts";
import { groupBy } from "../math/totals.ts";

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
