/** Cost, rules and passes against the context budget. */
import type { Plan } from "../../../experiment/plan.ts";
import { ratio } from "../../../math/totals.ts";
import { budgetSweeps, comparedSide } from "../../../statistics/budget_sweeps.ts";
import type { ArmSummary, Summary } from "../../../statistics/summary.ts";
import { percent } from "../../../text/format.ts";
import { costMeasure } from "../../model_sections.ts";
import { asPercent, bottomAxis, chartHtml, colourAt, PERCENT_AXIS } from "../chart.ts";
import type { Markup } from "../markup.ts";

interface Measure {
  readonly title: string;
  readonly yAxis: unknown;
  value(arm: ArmSummary): number | null;
  inWords(value: number | null): string;
}

/** A line for each sweep. An arm with no budget is a level, dashed line. */
export function budgetCharts(summary: Summary, plan: Plan): Markup[] {
  const sweeps = budgetSweeps(plan.arms, summary.compared ? comparedSide : undefined);
  if (sweeps.length === 0) return [];
  const figures = new Map(summary.arms.map((arm) => [arm.name, arm]));
  const unlimited = summary.arms.filter(({ context_budget }) => context_budget === null);
  const budgets = [...new Set(sweeps.flatMap(({ arms }) => arms.map((arm) => arm.context_budget!)))]
    .sort((a, b) => a - b);
  const label = (budget: number): string => budget.toLocaleString("en-US");
  const xAxis = bottomAxis("context budget in tokens", { type: "category", data: budgets.map(label) });
  return measuresOf(summary).flatMap(({ title, yAxis, value, inWords }) => {
    const swept = sweeps.map(({ name, arms }, index) => ({
      type: "line",
      name,
      color: colourAt(unlimited.length + index),
      symbol: "circle",
      symbolSize: 8,
      data: arms.map((arm) => [label(arm.context_budget!), value(figures.get(arm.name)!)] as const),
    }));
    const level = unlimited.map((arm, index) => ({
      type: "line",
      name: `${arm.name} (no budget)`,
      color: colourAt(index),
      symbolSize: 0,
      lineStyle: { type: "dashed" },
      data: budgets.map((budget) => [label(budget), value(arm)] as const),
    }));
    if (swept.every(({ data }) => data.every(([, figure]) => figure === null))) return [];
    const description = [
      ...level.map(({ name, data }) => `${name}: ${inWords(data[0]![1])}`),
      ...swept.map(({ name, data }) =>
        `${name}: ${data.map(([at, figure]) => `${inWords(figure)} at ${at}`).join(", ")}`
      ),
    ];
    return [chartHtml({ title: `${title}, by budget`, description, series: [...level, ...swept], xAxis, yAxis })];
  });
}

function measuresOf(summary: Summary): Measure[] {
  const rate = (title: string, field: "obeyed_rate" | "pass_rate"): Measure => ({
    title,
    yAxis: PERCENT_AXIS,
    value: (arm) => asPercent(arm[field]),
    inWords: (value) => percent(ratio(value, 100)),
  });
  const { isInDollars, value, inWords } = costMeasure(summary);
  const cost: Measure = {
    title: `${isInDollars ? "Cost" : "Uncached tokens"} of one episode`,
    yAxis: { type: "value", axisLabel: { formatter: isInDollars ? "${value}" : "{value}" } },
    value,
    inWords,
  };
  return [cost, rate("Rules obeyed", "obeyed_rate"), rate("Pass rate", "pass_rate")];
}
