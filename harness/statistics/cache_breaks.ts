/** The cache breaks of one arm, added up by cause, and what compacting cost it. */
import type { CacheBreak } from "../analysis/cache_breaks.ts";
import { type Spending, totalOf } from "../analysis/cost.ts";
import { groupBy, mean, plus, ratio, total } from "../math/totals.ts";
import type { PriceList } from "../models/endpoint.ts";
import { roundedDollars } from "../models/prices.ts";
import type { EpisodeRecord } from "../results/record.ts";
import type { TextChange } from "../text/shorten.ts";

/** Tokens and dollars are means for one break. */
export interface BreakSummary {
  readonly cause: string;
  readonly breaks: number;
  /** The role of the message that most often changed first. */
  readonly role: string;
  /** What changed in the first of them, unless they are compactions. */
  readonly example?: TextChange & { readonly message: number };
  readonly measured: boolean;
  readonly missed_tokens: number;
  readonly miss_cost_usd: number | null;
  readonly summary_cost_usd: number | null;
  readonly freed_tokens: number;
  /** Calls until the freed tokens, at the cached price, have saved both costs. `null`: never, or no price. */
  readonly break_even_calls: number | null;
  /** The calls that did follow. */
  readonly calls_after: number;
}

export function summariseBreaks(all: readonly CacheBreak[]): BreakSummary[] {
  return [...groupBy(all, ({ cause }) => cause)].sort(([a], [b]) => a < b ? -1 : 1).map(([cause, breaks]) => {
    const average = (field: "tokens" | "freed" | "calls_after"): number => mean(breaks.map((item) => item[field]))!;
    const missCost = mean(breaks.map(({ cost_usd }) => cost_usd));
    const summaryCost = mean(breaks.map(({ overhead_cost_usd }) => overhead_cost_usd));
    const saving = mean(breaks.map(({ saving_per_call_usd }) => saving_per_call_usd));
    const shown = breaks.find(({ text }) => text);
    return {
      cause,
      ...shown && { example: { message: shown.message, ...shown.text! } },
      breaks: breaks.length,
      role: [...groupBy(breaks, ({ role }) => role)].sort(([, a], [, b]) => b.length - a.length)[0]![0],
      measured: breaks.every(({ measured }) => measured),
      missed_tokens: average("tokens"),
      miss_cost_usd: missCost,
      summary_cost_usd: summaryCost,
      freed_tokens: average("freed"),
      break_even_calls: ratio(plus(missCost, summaryCost), saving && Math.max(0, saving)),
      calls_after: average("calls_after"),
    };
  });
}

/** Totals over an arm's episodes. They leave out what the shorter requests saved, and files that were read again. */
export interface CompactionCost {
  readonly compactions: number;
  /** Every call for a summary, also one whose summary was never used. */
  readonly summary_calls: Spending;
  readonly missed_tokens: number;
  readonly miss_cost_usd: number | null;
  readonly cost_usd: number | null;
}

export function compactionCost(records: readonly EpisodeRecord[], models: PriceList): CompactionCost | undefined {
  const compactions = total(records.map(({ compactions }) => compactions))!;
  const summary_calls = totalOf(records.flatMap(summarySpending), models);
  if (compactions === 0 && summary_calls.usage.prompt === 0) return undefined;
  const breaks = records.flatMap(({ cache_breaks }) => cache_breaks).filter(isFromCompaction);
  const missCost = roundedDollars(total(breaks.map(({ cost_usd }) => cost_usd)));
  return {
    compactions,
    summary_calls,
    missed_tokens: total(breaks.map(({ tokens }) => tokens))!,
    miss_cost_usd: missCost,
    cost_usd: roundedDollars(plus(summary_calls.cost_usd, missCost)),
  };
}

/** Any other break shows the text that changed, or changed no message. */
function isFromCompaction({ text, role, cause }: CacheBreak): boolean {
  return !text && role !== "none" && cause !== "tools";
}

/** Older results name only the summary calls that led to a cache break. */
function summarySpending({ summary_charges, cache_breaks }: EpisodeRecord): readonly Spending[] {
  return summary_charges ??
    cache_breaks.map(({ overhead, overhead_cost_usd }) => ({ usage: overhead, cost_usd: overhead_cost_usd }));
}
