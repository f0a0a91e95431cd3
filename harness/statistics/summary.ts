/** summary.json: every figure of a report, from stored results alone. */
import type { Usage } from "../agent/seams.ts";
import { type Charge, chargesFor, modelsAsServed, type Spending, totalOf } from "../analysis/cost.ts";
import { type Arm, type ArmPair, pairsAgainst, shareOneModel } from "../experiment/arms.ts";
import { canRun, type Plan } from "../experiment/plan.ts";
import type { Metric } from "../experiment/settings.ts";
import { groupBy, mean, ratio, share } from "../math/totals.ts";
import type { ModelId, PriceList } from "../models/endpoint.ts";
import { addUsage, NO_USAGE, type Prices, uncachedTokens } from "../models/prices.ts";
import type { LimitReport } from "../models/spend_limit.ts";
import type { PairedResults, Pairing } from "../results/pairing.ts";
import { allCharges, latest, type Results } from "../results/read.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { type JudgedSummary, summariseJudged } from "../rules/judged_rules.ts";
import { type RuleSummary, summariseRules } from "../rules/rates.ts";
import type { CompactionMethod } from "../trajectory/compactions.ts";
import { comparedSide, summariseSweeps, type SweepSummary } from "./budget_sweeps.ts";
import { type BreakSummary, type CompactionCost, compactionCost, summariseBreaks } from "./cache_breaks.ts";
import { type ArmScores, armScores, type CaseSummary, summariseCases } from "./cases.ts";
import { type ArmChoice, choose } from "./choice.ts";
import { compare, type Comparison } from "./compare.ts";
import { decide, type Decision } from "./decision.ts";
import { type Sensitivity, sensitivityOf } from "./power.ts";
import { type Repeats, repeatsOf } from "./repeats.ts";
import { warningsOf } from "./warnings.ts";

export interface ModelSpending extends Spending {
  readonly model: ModelId;
}

/** `episodes` and every figure below it leave out the episodes that ended in `error`. */
export interface ArmSummary extends RuleSummary, Partial<ArmScores> {
  readonly name: string;
  readonly model: ModelId;
  readonly summary_model?: ModelId;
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
  /** Model-labelled. Only where a judge graded `judged_rules`. */
  readonly judged?: JudgedSummary;
  /** Input tokens in one of the agent's own requests. */
  readonly mean_request_tokens: number | null;
  /** The part of `usage` that is not the agent's own calls. */
  readonly overhead_usage: Usage;
  readonly mean_steps: number | null;
  readonly mean_compactions: number | null;
  /** For an external agent that compacted: how often by each method. */
  readonly compaction_methods?: Readonly<Partial<Record<CompactionMethod, number>>>;
  /** With a summary model, these add up the tokens of two models. `by_model` keeps them apart. */
  readonly usage: Usage;
  readonly by_model: readonly ModelSpending[];
  readonly cache_hit_rate: number | null;
  readonly uncached_tokens: number | null;
  readonly cache_breaks: readonly BreakSummary[];
  /** The part of `cost_usd` that compacting cost. Only for an arm that compacted, or tried to. */
  readonly compaction_cost?: CompactionCost;
  readonly cost_usd: number | null;
  readonly probe_cost_usd: number | null;
  readonly mean_seconds: number | null;
  readonly mean_first_token_ms: number | null;
}

export interface Summary extends LimitReport {
  readonly version: 1;
  readonly simulated: boolean;
  /** With several, these two name them all, and `prices` is `null`. */
  readonly backend: string;
  readonly model: string;
  readonly prices: Prices | null;
  readonly models: PriceList;
  readonly judge_model?: ModelId;
  readonly tasks: number;
  readonly runs: number;
  readonly context_window: number | null;
  readonly fork?: { readonly episode: string; readonly step: number };
  readonly baseline: string;
  readonly primary_metric: Metric;
  readonly within_task: boolean;
  readonly margin: number | null;
  /** Missing without two arms to choose between. */
  readonly choice?: ArmChoice;
  /** Only where arms differ in nothing but their budget. */
  readonly sweeps?: readonly SweepSummary[];
  /** Only from `recompact`. */
  readonly cases?: CaseSummary;
  /** Only from `compare`. */
  readonly compared?: Pairing;
  readonly decisions: readonly Decision[];
  readonly sensitivity: Sensitivity;
  readonly comparisons: readonly Comparison[];
  readonly planned: number;
  readonly finished: number;
  /** Everything that was paid for: probes, errors and unfinished episodes too. */
  readonly spent: Spending & { readonly by_model: readonly ModelSpending[] };
  readonly arms: readonly ArmSummary[];
  readonly warnings: readonly string[];
}

/** `baseline` is the first arm, unless another is named. */
export function summarise(results: Results, baseline: string = results.plan.arms[0]!.name): Summary {
  const summary = summarisePairs(results, { baseline, pairs: pairsAgainst(baseline, results.plan.arms) });
  if (summary.decisions.length === 0 || summary.cases) return summary;
  const choice = choose(results.plan, { ...summary, records: latest(results) });
  return choice ? { ...summary, choice } : summary;
}

export function summariseComparison({ results, pairing }: PairedResults): Summary {
  const { pairs } = pairing;
  return {
    ...summarisePairs(results, { baseline: pairs[0]!.baseline, pairs, sideOf: comparedSide }),
    compared: pairing,
  };
}

function summarisePairs(
  results: Results,
  { baseline, pairs, sideOf }: { baseline: string; pairs: readonly ArmPair[]; sideOf?: (arm: Arm) => string },
): Summary {
  const { plan } = results;
  const { settings } = plan;
  const records = latest(results);
  const byArm = groupBy(records, ({ arm }) => arm);
  const charges = allCharges(results);
  const models = modelsAsServed(plan.models, charges);
  const listed = (field: "backend" | "model"): string =>
    plan.cases?.has_model === false
      ? "none"
      : [...new Set(plan.arms.map(({ model }) => models[model]![field]))].join(", ");
  const sensitivity = sensitivityOf(plan, pairs.length);
  // Some of the shards support no conclusion.
  const isPartial = settings.shards && settings.shards.held.length < settings.shards.of;
  const comparisons = isPartial ? [] : compare(plan, { records, pairs, tasksNeeded: sensitivity.tasks_needed });
  const sweeps = isPartial || plan.cases ? [] : summariseSweeps(plan, { records, sideOf });
  return {
    version: 1,
    simulated: plan.simulated,
    backend: listed("backend"),
    model: listed("model"),
    prices: shareOneModel(plan.arms) ? models[plan.arms[0]!.model]!.prices : null,
    models,
    ...plan.judge_model && { judge_model: plan.judge_model.model },
    tasks: plan.tasks.length,
    runs: settings.runs,
    context_window: settings.context_window,
    ...plan.fork && { fork: { episode: plan.fork.episode, step: plan.fork.step } },
    baseline,
    primary_metric: settings.primary_metric,
    within_task: settings.within_task,
    margin: settings.margin,
    decisions: isPartial ? [] : decide(plan, { comparisons, pairs }),
    sensitivity,
    comparisons,
    ...sweeps.length > 0 && { sweeps },
    ...plan.cases && { cases: summariseCases(plan, { records, pairs }) },
    planned: plan.arms.flatMap((arm) => plan.tasks.filter((task) => canRun(arm, task, plan))).length * settings.runs,
    finished: records.length,
    spent: { ...totalOf(charges, models), by_model: byModel(charges, models) },
    arms: plan.arms.map((arm) => summariseArm(arm, { all: byArm.get(arm.name) ?? [], plan })),
    warnings: warningsOf(plan, records),
  };
}

function byModel(charges: readonly Charge[], models: PriceList): ModelSpending[] {
  const groups = groupBy(charges, ({ model }) => model);
  return [...groups].map(([model, own]) => ({ model, ...totalOf(own, { [model]: models[model]! }) }));
}

function summariseArm(
  { name, model, summary_model, context_budget, variants, inject_error }: Arm,
  { all, plan: { models, settings, tasks, cases } }: { all: readonly EpisodeRecord[]; plan: Plan },
): ArmSummary {
  const records = all.filter(({ verdict }) => verdict !== "error");
  const passed = records.filter(({ verdict }) => verdict === "pass").length;
  const charges = records.flatMap(({ charges }) => charges);
  const ownModel = { [model]: models[model]! };
  const { usage, cost_usd } = totalOf(chargesFor("arm", charges), ownModel);
  const tagsOf = new Map(tasks.map(({ name, tags }) => [name, new Set(tags)]));
  const tagged = groupBy(
    records.flatMap((record) => [...tagsOf.get(record.task) ?? []].map((tag) => ({ tag, record }))),
    ({ tag }) => tag,
  );
  const noticed = (kind: string): number => records.reduce((sum, { notices }) => sum + (notices[kind] ?? 0), 0);
  const recovered = records.filter(({ notices }) => notices.injected_error).map(({ verdict }) => verdict === "pass");
  const judged = records.flatMap(({ judged_rules = [] }) => judged_rules);
  const methods = groupBy(records.flatMap(({ compaction_methods = [] }) => compaction_methods), (method) => method);
  const compacting = cases ? undefined : compactionCost(records, ownModel);
  return {
    name,
    model,
    ...summary_model && { summary_model: summary_model.model },
    context_budget,
    ...cases && armScores(records),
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
    cost_per_solved_usd: ratio(cost_usd, passed),
    stops: Object.fromEntries([...groupBy(records, ({ stop }) => stop)].map(([stop, group]) => [stop, group.length])),
    ...summariseRules(records.flatMap(({ constraints }) => constraints)),
    variants: Object.keys(variants ?? {}).map((name) => ({
      name,
      acted: noticed(name),
      failed: noticed(`${name}_failed`),
    })),
    ...inject_error &&
      { recovery: { injected: recovered.length, recovered: recovered.filter(Boolean).length, rate: share(recovered) } },
    ...judged.length > 0 && { judged: summariseJudged(judged) },
    mean_request_tokens: mean(records.flatMap(({ trail }) => trail.prompt)),
    overhead_usage: records.map(({ overhead_usage }) => overhead_usage).reduce(addUsage, NO_USAGE),
    mean_steps: mean(records.map(({ steps }) => steps)),
    mean_compactions: mean(records.map(({ compactions }) => compactions)),
    ...methods.size > 0 &&
      { compaction_methods: Object.fromEntries([...methods].map(([method, group]) => [method, group.length])) },
    usage,
    by_model: byModel(chargesFor("arm", charges), models),
    cache_hit_rate: ratio(usage.cached, usage.prompt),
    uncached_tokens: uncachedTokens(usage),
    cache_breaks: summariseBreaks(records.flatMap(({ cache_breaks }) => cache_breaks)),
    ...compacting && { compaction_cost: compacting },
    cost_usd,
    probe_cost_usd: totalOf(chargesFor("measurement", charges), ownModel).cost_usd,
    mean_seconds: mean(records.filter(({ timing }) => !timing.resumed).map(({ timing }) => timing.seconds)),
    mean_first_token_ms: mean(records.map(({ timing }) => timing.first_token_ms).filter((ms) => ms !== null)),
  };
}
