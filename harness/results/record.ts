/** A line of episodes.jsonl. */
import type { Stop, Usage } from "../agent/seams.ts";
import { type CacheBreak, priceBreak } from "../analysis/cache_breaks.ts";
import { analyse } from "../analysis/conversation.ts";
import { type Charge, chargesFor, mergeCharges, repriceCharge, totalOf } from "../analysis/cost.ts";
import type { CaseScore } from "../compaction/cases/scores.ts";
import type { EpisodeResult } from "../experiment/episode.ts";
import type { EpisodeKey } from "../experiment/scheduler.ts";
import type { CheckResult } from "../grading/submission.ts";
import { type Verdict, verdictOf } from "../grading/verifier.ts";
import { groupBy, mean } from "../math/totals.ts";
import type { PriceList } from "../models/endpoint.ts";
import type { JudgedRule } from "../rules/judged_rules.ts";
import type { ConstraintResult } from "../rules/probes.ts";
import { cut } from "../text/shorten.ts";
import { type CompactionMethod, compactionMethod } from "../trajectory/compactions.ts";
import { ranExternally } from "../trajectory/trajectory.ts";

export interface EpisodeRecord extends EpisodeKey {
  readonly version: 1;
  readonly simulated: boolean;
  readonly verdict: Verdict;
  readonly stop: Stop;
  readonly detail?: string;
  readonly steps: number;
  /** Every rewrite of the history, clearing included. */
  readonly compactions: number;
  /** For an external agent: the method of each of them. */
  readonly compaction_methods?: readonly CompactionMethod[];
  readonly checks: readonly CheckResult[];
  readonly constraints: readonly ConstraintResult[];
  readonly judged_rules?: readonly JudgedRule[] | undefined;
  /** All that the arm used: the agent's calls, the strategy's and the variants'. Probes and judges are apart. */
  readonly usage: Usage;
  readonly cost_usd: number | null;
  /** The part of `usage` that is not the agent's own calls. */
  readonly overhead_usage: Usage;
  /** The part of `charges` that is calls for a summary. Missing where there were none, and in older results. */
  readonly summary_charges?: readonly Charge[];
  readonly probe_usage: Usage;
  readonly probe_cost_usd: number | null;
  /** Every call, by model and kind. The other usages and costs are sums of these. */
  readonly charges: readonly Charge[];
  /** Calls that were paid for before a resume, and that the resumed episode did not make. */
  readonly abandoned_usage?: Usage;
  /** Tries that the server took and did not finish. */
  readonly failed_usage?: Usage;
  /** For each of the agent's calls, the tokens in and the cached ones; and the calls that came right after a rewrite. */
  readonly trail: {
    readonly prompt: readonly (number | null)[];
    readonly cached: readonly (number | null)[];
    readonly rewrites: readonly number[];
  };
  /** The start of the agent's last message. */
  readonly answer: string;
  readonly cache_breaks: readonly CacheBreak[];
  readonly notices: Readonly<Record<string, number>>;
  readonly served_by: readonly string[];
  readonly timing: { readonly seconds: number; readonly first_token_ms: number | null; readonly resumed?: true };
  /** From `recompact`: one for each cut that was reached. */
  readonly cases?: readonly CaseScore[];
  /** The trace's file, inside the experiment's folder. */
  readonly trace: string;
  /** The trace of the error that this attempt went on from. This line's usage includes all of that line's. */
  readonly continues?: string;
}

type SpendingFields = Pick<
  EpisodeRecord,
  "usage" | "cost_usd" | "probe_usage" | "probe_cost_usd" | "charges" | "abandoned_usage" | "failed_usage"
>;

export function spendingFields(charges: readonly Charge[], models: PriceList): SpendingFields {
  const { usage, cost_usd } = totalOf(chargesFor("arm", charges), models);
  const measurement = totalOf(chargesFor("measurement", charges), models);
  const abandoned = chargesFor("abandoned", charges);
  const failed = chargesFor("failed", charges);
  return {
    usage,
    cost_usd,
    probe_usage: measurement.usage,
    probe_cost_usd: measurement.cost_usd,
    charges,
    ...abandoned.length > 0 && { abandoned_usage: totalOf(abandoned).usage },
    ...failed.length > 0 && { failed_usage: totalOf(failed).usage },
  };
}

export function recordOf(
  result: EpisodeResult,
  about: EpisodeKey & { simulated: boolean; trace: string; resumed: boolean; continues?: string | undefined },
): EpisodeRecord {
  const { trajectory, stop, detail, checks, constraints, seconds } = result;
  const { steps, compactions, cacheBreaks, charges: paid } = analyse(trajectory);
  const replies = steps.flatMap(({ call }) => call.reply ?? []);
  const charges = mergeCharges(paid);
  const overhead = paid.filter(({ kind, call }) => kind === "arm" && call.role !== "agent");
  const summaryCharges = mergeCharges(overhead.filter(({ call }) => call.role === "summary"));
  const answered = charges.filter(({ kind }) => kind === "arm" || kind === "measurement");
  const notices = [...groupBy(trajectory.notices, ({ kind }) => kind)].map(([kind, same]) => [kind, same.length]);
  const firstTokenMs = mean(replies.map(({ firstTokenMs }) => firstTokenMs));
  return {
    version: 1,
    task: about.task,
    arm: about.arm,
    run: about.run,
    simulated: about.simulated,
    verdict: verdictOf(result),
    stop,
    ...detail && { detail },
    steps: replies.length,
    ...ranExternally(trajectory) && { compaction_methods: compactions.map(compactionMethod) },
    compactions: result.cases?.length ?? compactions.length,
    checks,
    constraints,
    ...result.judged_rules && { judged_rules: result.judged_rules },
    ...spendingFields(charges, trajectory.models),
    overhead_usage: totalOf(overhead).usage,
    ...summaryCharges.length > 0 && { summary_charges: summaryCharges },
    trail: {
      prompt: replies.map(({ usage }) => usage.prompt),
      cached: replies.map(({ usage }) => usage.cached),
      rewrites: compactions.map(({ nextAnswered }) => nextAnswered),
    },
    answer: cut(
      trajectory.turns.at(-1)?.printed?.stdout ?? steps.findLast(({ reply }) => reply)?.reply?.content ?? "",
      500,
    ),
    cache_breaks: cacheBreaks,
    notices: Object.fromEntries(notices),
    served_by: [...new Set(answered.flatMap(({ served_by }) => served_by))],
    timing: {
      seconds,
      first_token_ms: firstTokenMs && Math.round(firstTokenMs),
      ...about.resumed && { resumed: true },
    },
    ...result.cases && { cases: result.cases.map(({ score }) => score) },
    trace: about.trace,
    ...about.continues && { continues: about.continues },
  };
}

/** `record` with the costs that its tokens have at the prices of `models`. */
export function repriceRecord(record: EpisodeRecord, models: PriceList): EpisodeRecord {
  return {
    ...record,
    ...spendingFields(record.charges.map((charge) => repriceCharge(charge, models)), models),
    ...record.summary_charges && { summary_charges: record.summary_charges.map((item) => repriceCharge(item, models)) },
    cache_breaks: record.cache_breaks.map((item) => priceBreak(item, models)),
  };
}
