/** The figures of the cache experiment. */
import type { Usage } from "../agent/seams.ts";
import type { CacheCall } from "../diagnostics/cache.ts";
import { groupBy, mean, ratio, total } from "../math/totals.ts";
import { backendOf, type Endpoint, modelName } from "../models/endpoint.ts";
import { addUsage, costOf, NO_USAGE, type Prices, uncachedTokens, withTier } from "../models/prices.ts";
import { decimal, dollars, percent, tokens } from "../text/format.ts";
import type { Block } from "./blocks.ts";
import { SIMULATED } from "./sections.ts";

/** Rates are weighted by tokens. Tokens and dollars are sums over all runs. */
interface Figures {
  readonly hit_rate: number | null;
  readonly predicted_hit_rate: number | null;
  readonly mean_first_token_ms: number | null;
  readonly usage: Usage;
  readonly cost_usd: number | null;
}

export interface CacheSummary extends Omit<Endpoint, "base_url"> {
  readonly version: 1;
  readonly arms: readonly (Figures & {
    readonly name: string;
    readonly runs: number;
    /** Its mean time to first token ÷ the first arm's. */
    readonly first_token_ratio: number | null;
    readonly calls: readonly (Figures & { readonly call: number; readonly purpose: string })[];
  })[];
}

export function summariseCache(calls: readonly CacheCall[], endpoint: Endpoint): CacheSummary {
  const { backend, simulated, prices } = endpoint;
  const model = modelName(endpoint, calls.map(({ served_by }) => served_by));
  const arms = [...groupBy(calls, ({ arm }) => arm)].map(([name, own]) => ({
    name,
    runs: new Set(own.map(({ run }) => run)).size,
    ...figuresOf(own, prices),
    calls: [...groupBy(own, ({ call }) => call)].map(([call, same]) => ({
      call,
      purpose: same[0]!.purpose,
      ...figuresOf(same, prices),
    })),
  }));
  const ratios = arms.map((arm) => ({
    ...arm,
    first_token_ratio: ratio(arm.mean_first_token_ms, arms[0]!.mean_first_token_ms),
  }));
  return { version: 1, backend, model, simulated, prices, arms: ratios };
}

function figuresOf(calls: readonly CacheCall[], prices: Prices | null): Figures {
  const usage = calls.map(({ usage }) => withTier(usage, prices)).reduce(addUsage, NO_USAGE);
  const weight = (call: CacheCall): number => usage.prompt === null ? call.pieces : call.usage.prompt!;
  return {
    hit_rate: ratio(usage.cached, usage.prompt),
    predicted_hit_rate: ratio(
      total(calls.map((call) => call.predicted_hit_rate * weight(call))),
      total(calls.map(weight)),
    ),
    mean_first_token_ms: mean(calls.map(({ first_token_ms }) => first_token_ms)),
    usage,
    cost_usd: costOf(usage, prices),
  };
}

export function cacheBlocks(summary: CacheSummary, { perCall }: { perCall: boolean }): Block[] {
  const { arms, simulated, prices } = summary;
  const header = ["hit rate", "predicted", "tokens in", "uncached", "cost", "first token"];
  const cells = (figures: Figures, runs: number): string[] => [
    percent(figures.hit_rate),
    percent(figures.predicted_hit_rate),
    tokens(ratio(figures.usage.prompt, runs)),
    tokens(ratio(uncachedTokens(figures.usage), runs)),
    dollars(ratio(figures.cost_usd, runs)),
    `${decimal(figures.mean_first_token_ms, 0)} ms`,
  ];
  const rows = arms.map((
    arm,
  ) => [arm.name, String(arm.runs), ...cells(arm, arm.runs), `${decimal(arm.first_token_ratio, 2)}×`]);
  const callRows = arms.flatMap(({ name, runs, calls }) =>
    calls.map((call) => [name, `${call.call}${call.purpose === "summary" ? " (summary)" : ""}`, ...cells(call, runs)])
  );
  const silent = arms.some(({ hit_rate }) => hit_rate === null);
  const notes = [
    simulated && `${SIMULATED} Its times are only the harness's own.`,
    "Tokens and cost are for one run. Predicted is the share of words and marks in common with the start of an earlier request: about the most that a cache can give.",
    prices
      ? `Prices: ${prices.as_of}. Replies are cut to a few tokens, so a real summary's output would cost more.`
      : "There is no price, so compare the uncached tokens.",
    silent &&
    `The server did not report cache hits, so they are unknown, not 0. ${backendOf(summary).fixes?.cache ?? ""}`,
  ];
  return [
    { heading: `Prefix cache: ${simulated ? "mock (simulated)" : `${summary.model} on ${summary.backend}`}` },
    ...perCall ? [{ table: [["arm", "call", ...header], ...callRows], labels: 2 }] : [],
    { table: [["arm", "runs", ...header, `time ÷ ${arms[0]?.name}`], ...rows] },
    { items: notes.filter((note) => note !== false) },
  ];
}
