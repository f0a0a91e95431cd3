/** The cache breaks of one arm, added up by cause. */
import type { CacheBreak } from "../analysis/cache_breaks.ts";
import { groupBy, mean, plus, ratio } from "../math/totals.ts";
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
