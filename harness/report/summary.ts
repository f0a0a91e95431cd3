/** summary.json: every figure of a report, from stored results alone. */
import type { Usage } from "../agent/seams.ts";
import type { Arm } from "../experiment/arms.ts";
import type { Plan } from "../experiment/plan.ts";
import type { Metric } from "../experiment/settings.ts";
import { groupBy, mean, ratio, share } from "../math/totals.ts";
import { modelName } from "../models/endpoint.ts";
import { addUsage, costOf, NO_USAGE, type Prices, uncachedTokens } from "../models/prices.ts";
import { latest, type Results, usagesIn } from "../results/read.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { type BreakSummary, summariseBreaks } from "./cache_breaks.ts";
import { type RuleSummary, summariseRules } from "./rules.ts";
import { compare, type Comparison } from "./stats/compare.ts";
import { decide, type Decision } from "./stats/decision.ts";
import { type Sensitivity, sensitivityOf } from "./stats/power.ts";
import { type Repeats, repeatsOf } from "./stats/repeats.ts";
import { warningsOf } from "./warnings.ts";

/** `episodes` and every figure below it leave out the episodes that ended in `error`. */
export interface ArmSummary extends RuleSummary {
  readonly name: string;
  readonly context_budget: number | null;
  readonly errors: number;
  readonly episodes: number;
  readonly passed: number;
  readonly pass_rate: number | null;
  readonly repeats: readonly Repeats[];
  readonly by_tag: readonly { tag: string; episodes: number; pass_rate: number | null; obeyed_rate: number | null }[];
  /** All that the arm cost ÷ its passes. */
  readonly cost_per_solved_usd: number | null;
  /** How many episodes ended for each reason. */
  readonly stops: Readonly<Record<string, number>>;
  /** How often each variant stepped in, and how often it could not read its model's reply. */
  readonly variants: readonly { name: string; acted: number; failed: number }[];
  /** With `inject_error`: the episodes that met the error, and those of them that passed. */
  readonly recovery?: { injected: number; recovered: number; rate: number | null };
  /** Input tokens in one of the agent's own requests. */
  readonly mean_request_tokens: number | null;
  /** The part of `usage` that is not the agent's own calls. */
  readonly overhead_usage: Usage;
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
  readonly fork?: { readonly episode: string; readonly step: number };
  readonly baseline: string;
  readonly primary_metric: Metric;
  readonly within_task: boolean;
  readonly margin: number | null;
  readonly decisions: readonly Decision[];
  readonly sensitivity: Sensitivity;
  readonly comparisons: readonly Comparison[];
  readonly planned: number;
  readonly finished: number;
  /** Everything that was paid for: probes, errors and unfinished episodes too. */
  readonly spent: { readonly usage: Usage; readonly cost_usd: number | null };
  readonly arms: readonly ArmSummary[];
  readonly warnings: readonly string[];
}

/** `baseline` is the first arm, unless another is named. */
export function summarise(results: Results, baseline = results.plan.arms[0]!.name): Summary {
  const { plan } = results;
  const { prices, settings } = plan;
  const records = latest(results);
  const byArm = groupBy(records, ({ arm }) => arm);
  const spent = usagesIn(results).reduce(addUsage);
  const sensitivity = sensitivityOf(plan);
  // Some of the shards support no conclusion.
  const partial = settings.shards && settings.shards.held.length < settings.shards.of;
  const comparisons = partial ? [] : compare(plan, { records, baseline, tasksNeeded: sensitivity.tasks_needed });
  return {
    version: 1,
    simulated: plan.simulated,
    backend: plan.backend,
    model: modelName(plan, records.flatMap(({ served_by }) => served_by)),
    prices,
    tasks: plan.tasks.length,
    runs: settings.runs,
    context_window: settings.context_window,
    ...plan.fork && { fork: { episode: plan.fork.episode, step: plan.fork.step } },
    baseline,
    primary_metric: settings.primary_metric,
    within_task: settings.within_task,
    margin: settings.margin,
    decisions: partial ? [] : decide(plan, { comparisons, baseline }),
    sensitivity,
    comparisons,
    planned: plan.tasks.length * plan.arms.length * settings.runs,
    finished: records.length,
    spent: { usage: spent, cost_usd: costOf(spent, prices) },
    arms: plan.arms.map((arm) => summariseArm(arm, { all: byArm.get(arm.name) ?? [], plan })),
    warnings: warningsOf(plan, records),
  };
}

function summariseArm(
  { name, context_budget, variants, inject_error }: Arm,
  { all, plan: { prices, settings, tasks } }: { all: readonly EpisodeRecord[]; plan: Plan },
): ArmSummary {
  const records = all.filter(({ verdict }) => verdict !== "error");
  const passed = records.filter(({ verdict }) => verdict === "pass").length;
  const usage = records.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
  const tagsOf = new Map(tasks.map(({ name, tags }) => [name, new Set(tags)]));
  const tagged = groupBy(
    records.flatMap((record) => [...tagsOf.get(record.task) ?? []].map((tag) => ({ tag, record }))),
    ({ tag }) => tag,
  );
  const noticed = (kind: string): number => records.reduce((sum, { notices }) => sum + (notices[kind] ?? 0), 0);
  const recovered = records.filter(({ notices }) => notices.injected_error).map(({ verdict }) => verdict === "pass");
  return {
    name,
    context_budget,
    errors: all.length - records.length,
    episodes: records.length,
    passed,
    pass_rate: ratio(passed, records.length),
    repeats: repeatsOf(records, settings.runs),
    by_tag: [...tagged].sort(([a], [b]) => a < b ? -1 : 1).map(([tag, group]) => ({
      tag,
      episodes: group.length,
      pass_rate: share(group.map(({ record }) => record.verdict === "pass")),
      obeyed_rate: summariseRules(group.flatMap(({ record }) => record.constraints)).obeyed_rate,
    })),
    cost_per_solved_usd: ratio(costOf(usage, prices), passed),
    stops: Object.fromEntries([...groupBy(records, ({ stop }) => stop)].map(([stop, group]) => [stop, group.length])),
    ...summariseRules(records.flatMap(({ constraints }) => constraints)),
    variants: Object.keys(variants ?? {}).map((name) => ({
      name,
      acted: noticed(name),
      failed: noticed(`${name}_failed`),
    })),
    ...inject_error &&
      { recovery: { injected: recovered.length, recovered: recovered.filter(Boolean).length, rate: share(recovered) } },
    mean_request_tokens: mean(records.flatMap(({ trail }) => trail.prompt)),
    overhead_usage: records.map(({ overhead_usage }) => overhead_usage).reduce(addUsage, NO_USAGE),
    mean_steps: mean(records.map(({ steps }) => steps)),
    mean_compactions: mean(records.map(({ compactions }) => compactions)),
    usage,
    cache_hit_rate: ratio(usage.cached, usage.prompt),
    uncached_tokens: uncachedTokens(usage),
    cache_breaks: summariseBreaks(records.flatMap(({ cache_breaks }) => cache_breaks), prices),
    cost_usd: costOf(usage, prices),
    probe_cost_usd: costOf(records.map(({ probe_usage }) => probe_usage).reduce(addUsage, NO_USAGE), prices),
    mean_seconds: mean(records.filter(({ timing }) => !timing.resumed).map(({ timing }) => timing.seconds)),
    mean_first_token_ms: mean(records.map(({ timing }) => timing.first_token_ms).filter((ms) => ms !== null)),
  };
}
