/** summary.json: every figure of a report, from stored results alone. */
import type { Usage } from "../agent/seams.ts";
import { type EpisodeRecord, keyOf } from "../experiment/record.ts";
import type { Results } from "../experiment/results.ts";
import { addUsage, costOf, NO_USAGE, type Prices, uncachedTokens } from "../models/prices.ts";
import { type BreakSummary, summariseBreaks } from "./cache_breaks.ts";
import { groupBy, mean, ratio } from "./numbers.ts";
import { type RuleSummary, summariseRules } from "./rules.ts";
import { warningsOf } from "./warnings.ts";

/** `episodes` and every figure below it leave out the episodes that ended in `error`. */
export interface ArmSummary extends RuleSummary {
  readonly name: string;
  readonly context_budget: number | null;
  readonly errors: number;
  readonly episodes: number;
  readonly passed: number;
  readonly pass_rate: number | null;
  /** How many episodes ended for each reason. */
  readonly stops: Readonly<Record<string, number>>;
  readonly mean_steps: number | null;
  readonly mean_compactions: number | null;
  readonly usage: Usage;
  readonly cache_hit_rate: number | null;
  readonly uncached_tokens: number | null;
  readonly cache_breaks: readonly BreakSummary[];
  readonly cost_usd: number | null;
  readonly probe_cost_usd: number | null;
  readonly mean_seconds: number | null;
  readonly mean_first_token_ms: number | null;
}

export interface Summary {
  readonly version: 1;
  readonly simulated: boolean;
  readonly backend: string;
  readonly model: string;
  readonly prices: Prices | null;
  readonly tasks: number;
  readonly runs: number;
  readonly context_window: number | null;
  readonly planned: number;
  readonly finished: number;
  /** Everything that was paid for: probes, errors and unfinished episodes too. */
  readonly spent: { readonly usage: Usage; readonly cost_usd: number | null };
  readonly arms: readonly ArmSummary[];
  readonly warnings: readonly string[];
}

export function summarise({ plan, records: lines, unfinished }: Results): Summary {
  const { prices, settings } = plan;
  // Sorted, so that no sum depends on the order in which episodes ended.
  const records = [...new Map(lines.map((record) => [keyOf(record), record]))].sort(([a], [b]) => a < b ? -1 : 1)
    .map(([, record]) => record);
  const byArm = groupBy(records, ({ arm }) => arm);
  const spent = lines.flatMap(({ usage, probe_usage }) => [usage, probe_usage]).reduce(addUsage, unfinished);
  return {
    version: 1,
    simulated: plan.simulated,
    backend: plan.backend,
    model: plan.model,
    prices,
    tasks: plan.tasks.length,
    runs: settings.runs,
    context_window: settings.context_window,
    planned: plan.tasks.length * plan.arms.length * settings.runs,
    finished: records.length,
    spent: { usage: spent, cost_usd: costOf(spent, prices) },
    arms: plan.arms.map(({ name, context_budget }) => ({
      name,
      context_budget,
      ...summariseArm(byArm.get(name) ?? [], prices),
    })),
    warnings: warningsOf(plan, records),
  };
}

function summariseArm(
  all: readonly EpisodeRecord[],
  prices: Prices | null,
): Omit<ArmSummary, "name" | "context_budget"> {
  const records = all.filter(({ verdict }) => verdict !== "error");
  const passed = records.filter(({ verdict }) => verdict === "pass").length;
  const usage = records.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
  return {
    errors: all.length - records.length,
    episodes: records.length,
    passed,
    pass_rate: ratio(passed, records.length),
    stops: Object.fromEntries([...groupBy(records, ({ stop }) => stop)].map(([stop, group]) => [stop, group.length])),
    ...summariseRules(records.flatMap(({ constraints }) => constraints)),
    mean_steps: mean(records.map(({ steps }) => steps)),
    mean_compactions: mean(records.map(({ compactions }) => compactions)),
    usage,
    cache_hit_rate: ratio(usage.cached, usage.prompt),
    uncached_tokens: uncachedTokens(usage),
    cache_breaks: summariseBreaks(records.flatMap(({ cache_breaks }) => cache_breaks), prices),
    cost_usd: costOf(usage, prices),
    probe_cost_usd: costOf(records.map(({ probe_usage }) => probe_usage).reduce(addUsage, NO_USAGE), prices),
    mean_seconds: mean(records.map(({ timing }) => timing.seconds)),
    mean_first_token_ms: mean(records.map(({ timing }) => timing.first_token_ms).filter((ms) => ms !== null)),
  };
}
