/** A line of episodes.jsonl. */
import type { Stop, Usage } from "../agent/seams.ts";
import { breakCost, type CacheBreak, cacheBreaksOf } from "../analysis/cache_breaks.ts";
import type { ConstraintResult } from "../analysis/probes.ts";
import type { EpisodeResult } from "../experiment/episode.ts";
import type { CheckResult } from "../grading/submission.ts";
import { type Verdict, verdictOf } from "../grading/verifier.ts";
import { addUsage, costOf, NO_USAGE, type Prices } from "../models/prices.ts";
import { cut } from "../text/shorten.ts";
import type { EpisodeEvent } from "../trajectory/events.ts";
import type { TraceEvent } from "../trajectory/trace.ts";

export interface EpisodeKey {
  readonly task: string;
  readonly arm: string;
  /** Counts from 1. */
  readonly run: number;
}

export interface EpisodeRecord extends EpisodeKey {
  readonly version: 1;
  readonly simulated: boolean;
  readonly verdict: Verdict;
  readonly stop: Stop;
  readonly detail?: string;
  readonly steps: number;
  /** Every rewrite of the view, clearing included. */
  readonly compactions: number;
  readonly checks: readonly CheckResult[];
  readonly constraints: readonly ConstraintResult[];
  /** All that the arm used: the agent's calls, the strategy's and the variants'. Probes and judges are apart. */
  readonly usage: Usage;
  readonly cost_usd: number | null;
  /** The part of `usage` that is not the agent's own calls. */
  readonly overhead_usage: Usage;
  readonly probe_usage: Usage;
  readonly probe_cost_usd: number | null;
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
  readonly cache_breaks: readonly (CacheBreak & { readonly cost_usd: number | null })[];
  readonly notices: Readonly<Record<string, number>>;
  readonly served_by: readonly string[];
  readonly timing: { readonly seconds: number; readonly first_token_ms: number | null; readonly resumed?: true };
  /** The trace's file, inside the experiment's folder. */
  readonly trace: string;
  /** The trace of the error that this attempt went on from. This line's usage includes all of that line's. */
  readonly continues?: string;
}

export function keyOf({ task, arm, run }: EpisodeKey): string {
  return JSON.stringify([task, arm, run]);
}

/** All that an attempt's calls used, in parts that do not overlap. */
export function usagesOf(record: EpisodeRecord): Usage[] {
  return [record.usage, record.probe_usage, record.abandoned_usage ?? NO_USAGE, record.failed_usage ?? NO_USAGE];
}

/** The usage of the calls whose purpose passes `test`. */
export function usageIn(events: readonly (EpisodeEvent | TraceEvent)[], test: (purpose: string) => boolean): Usage {
  return events.reduce((sum, e) => e.type === "call" && test(e.purpose) ? addUsage(sum, e.reply.usage) : sum, NO_USAGE);
}

export function recordOf(
  result: EpisodeResult,
  about: EpisodeKey & {
    simulated: boolean;
    prices: Prices | null;
    trace: string;
    resumed: boolean;
    continues?: string | undefined;
  },
): EpisodeRecord {
  const { events, stop, detail, checks, constraints, seconds } = result;
  const paid = events.filter((event) => event.type === "call");
  const calls = paid.filter(({ purpose }) => purpose !== "abandoned" && purpose !== "failed");
  const has = (wanted: string): boolean => paid.some(({ purpose }) => purpose === wanted);
  const steps = calls.filter(({ purpose }) => purpose === "agent");
  const measures = (purpose: string): boolean => purpose === "probe" || purpose === "judge";
  const usage = usageIn(calls, (purpose) => !measures(purpose));
  const probeUsage = usageIn(calls, measures);
  const notices = new Map<string, number>();
  for (const event of events) if (event.type === "notice") notices.set(event.kind, (notices.get(event.kind) ?? 0) + 1);
  const rewrites: number[] = [];
  let made = 0;
  for (const event of events) {
    if (event.type === "rewrite") rewrites.push(made + 1);
    if (event.type === "call" && event.purpose === "agent") made++;
  }
  const replies = events.flatMap((event) =>
    event.type === "message" && event.message.role === "assistant" ? [event.message] : []
  );
  const waited = steps.reduce((sum, { reply }) => sum + reply.firstTokenMs, 0);
  return {
    version: 1,
    task: about.task,
    arm: about.arm,
    run: about.run,
    simulated: about.simulated,
    verdict: verdictOf(result),
    stop,
    ...(detail ? { detail } : {}),
    steps: steps.length,
    compactions: rewrites.length,
    checks,
    constraints,
    usage,
    cost_usd: costOf(usage, about.prices),
    overhead_usage: usageIn(calls, (purpose) => !measures(purpose) && purpose !== "agent"),
    probe_usage: probeUsage,
    probe_cost_usd: costOf(probeUsage, about.prices),
    ...has("abandoned") && { abandoned_usage: usageIn(paid, (purpose) => purpose === "abandoned") },
    ...has("failed") && { failed_usage: usageIn(paid, (purpose) => purpose === "failed") },
    trail: {
      prompt: steps.map(({ reply }) => reply.usage.prompt),
      cached: steps.map(({ reply }) => reply.usage.cached),
      rewrites,
    },
    answer: cut(replies.at(-1)?.content ?? "", 500),
    cache_breaks: cacheBreaksOf(events).map((item) => ({ ...item, cost_usd: breakCost(item, about.prices) })),
    notices: Object.fromEntries(notices),
    served_by: [...new Set(calls.map(({ reply }) => reply.servedBy).filter(Boolean))],
    timing: {
      seconds,
      first_token_ms: steps.length > 0 ? Math.round(waited / steps.length) : null,
      ...about.resumed && { resumed: true },
    },
    trace: about.trace,
    ...about.continues && { continues: about.continues },
  };
}
