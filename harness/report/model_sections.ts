/** Which models ran, and what each one used. */
import { groupBy, ratio } from "../math/totals.ts";
import type { Endpoint, PriceList } from "../models/endpoint.ts";
import type { ArmSummary, Summary } from "../statistics/summary.ts";
import { dollars, percent, tokens } from "../text/format.ts";
import type { Block } from "./blocks.ts";

export function modelsInWords(models: readonly Pick<Endpoint, "backend" | "model">[]): string {
  return [...new Set(models.map(({ model, backend }) => `${model} on ${backend}`))].join(", ");
}

/** Where the prices come from. Only those of several sources name their models. */
export function priceSources(models: PriceList): string {
  const sources = groupBy(Object.values(models).filter(({ prices }) => prices), ({ prices }) => prices!.as_of);
  if (sources.size <= 1) return [...sources.keys()][0] ?? "as billed";
  return [...sources].map(([source, same]) => `${same.map(({ model }) => model).join(", ")}: ${source}`).join("; ");
}

/** Whether the arms' tokens were counted by more than one model. */
export function hasSeveralModels({ arms }: Pick<Summary, "arms">): boolean {
  return new Set(arms.flatMap(({ model, summary_model = model }) => [model, summary_model])).size > 1;
}

export interface CostMeasure {
  readonly isInDollars: boolean;
  /** The mean for one episode. */
  value(arm: ArmSummary): number | null;
  inWords(value: number | null): string;
}

/** Uncached input tokens stand in for the cost of one model that has no price. Those of several cannot be compared. */
export function costMeasure(summary: Summary): CostMeasure {
  const hasCost = summary.prices !== null || summary.arms.some(({ cost_usd }) => cost_usd !== null);
  const isInDollars = hasCost || hasSeveralModels(summary);
  return {
    isInDollars,
    value: (arm) => ratio(isInDollars ? arm.cost_usd : arm.uncached_tokens, arm.episodes),
    inWords: isInDollars ? dollars : tokens,
  };
}

export function modelTable(summary: Summary): Block[] {
  const judge = summary.judge_model ? [{ text: `${summary.judge_model} judged every arm.` }] : [];
  if (!hasSeveralModels(summary)) return judge;
  const rows = summary.arms.flatMap((arm) =>
    arm.by_model.map(({ model, usage, cost_usd }) => [
      arm.name,
      model === arm.model ? model : `${model} (summaries)`,
      tokens(ratio(usage.prompt, arm.episodes)),
      tokens(ratio(usage.output, arm.episodes)),
      percent(ratio(usage.cached, usage.prompt)),
      dollars(ratio(cost_usd, arm.episodes)),
    ])
  );
  return [
    { heading: "Models" },
    { table: [["arm", "model", "in", "out", "cache hit", "cost"], ...rows], labels: 2 },
    { text: "Means for one episode. Each model counts tokens in its own way, so compare dollars, not tokens." },
    ...judge,
  ];
}
