/** The best budget of each sweep, and the tests that rule others out. */
import type { SweepSummary } from "../statistics/budget_sweeps.ts";
import { METRIC_NAMES } from "../statistics/compare.ts";
import type { Summary } from "../statistics/summary.ts";
import type { Block } from "./blocks.ts";
import { bestBudgetInWords } from "./choice_text.ts";
import { effectOf, evidenceInWords } from "./conclusion.ts";

export function budgetSection({ sweeps, arms }: Summary): Block[] {
  if (!sweeps) return [];
  const blocks = sweeps.flatMap((sweep) => {
    const text = bestBudgetInWords(sweep, arms.filter(({ name }) => sweep.arms.includes(name)));
    const items = losses(sweep);
    return [{ text }, ...items.length > 0 ? [{ items }] : []];
  });
  return [{ heading: "By budget" }, ...blocks];
}

function losses({ comparisons, choice }: SweepSummary): string[] {
  const rates = [...comparisons, ...choice.comparisons ?? []].filter(({ metric }) => metric !== "cost");
  return choice.worse.flatMap(({ arm, than }) => {
    const lost = rates.filter((item) => item.arm === arm && item.baseline === than && item.outcome === "worse");
    const won = rates.filter((item) => item.arm === than && item.baseline === arm && item.outcome === "better");
    return (lost.length > 0 ? lost : won).map((item) =>
      `${item.arm} is ${item.outcome} than ${item.baseline} in ${METRIC_NAMES[item.metric]}: ` +
      `${effectOf(item)[0]} (${evidenceInWords(item)}).`
    );
  });
}
