import type { Estimate, EstimatedCost } from "../experiment/estimate.ts";
import type { Plan } from "../experiment/plan.ts";
import type { Sensitivity } from "../statistics/power.ts";
import { dollars, some, tokens } from "../text/format.ts";
import type { Block } from "./blocks.ts";
import { reach } from "./conclusion.ts";
import { modelsInWords, priceSources } from "./model_sections.ts";

/** What --dry-run prints. */
export function estimateBlocks(plan: Plan, estimate: Estimate & { sensitivity: Sensitivity }): Block[] {
  const row = (
    name: string,
    { episodes, usage, cost_usd, uncached_cost_usd }: EstimatedCost,
  ): string[] => [
    name,
    String(episodes),
    tokens(usage.prompt),
    tokens(usage.output),
    dollars(cost_usd),
    dollars(uncached_cost_usd),
  ];
  const endpoints = Object.values(plan.models);
  const { max_cost } = plan.settings;
  const notes = [
    plan.arms.length > 1 &&
    reach(estimate.sensitivity, { metric: plan.settings.primary_metric, within: plan.settings.within_task }),
    "This is the cost if every task is solved in the shortest way. A real model usually takes more steps and thinks longer.",
    ...endpoints.filter(({ prices }) => !prices).map(({ model }) => `"${model}" has no known price.`),
    endpoints.some(({ prices }) => prices) && `Prices: ${priceSources(plan.models)}. Probes are included.`,
    endpoints.length > 1 && "The mock counts tokens in one way for every model. Real counts differ between models.",
    max_cost !== null &&
    ((estimate.cost_usd ?? 0) > max_cost
      ? `--max-cost is ${dollars(max_cost)}, which would stop this experiment early.`
      : `The experiment stops if it reaches --max-cost, ${dollars(max_cost)}.`),
    estimate.unrehearsed.length > 0 &&
    `These tasks have no reference solution, so almost none of their cost is counted: ${some(estimate.unrehearsed)}.`,
  ];
  return [
    { heading: `Dry run: a simulated cost estimate for ${modelsInWords(endpoints)}` },
    {
      table: [
        ["arm", "episodes", "tokens in", "tokens out", "cost", "cost with no cache"],
        ...estimate.arms.map((arm) => row(arm.name, arm)),
        row("total", estimate),
      ],
    },
    { items: notes.filter((note) => note !== false) },
  ];
}
