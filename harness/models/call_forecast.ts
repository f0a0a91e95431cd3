/** What a model's next call is likely to use, going by its earlier replies. */
import type { Usage } from "../agent/seams.ts";
import { costOf, type Prices, withTier } from "./prices.ts";

/** In the units of the two limits. */
export interface Amount {
  readonly dollars: number;
  readonly tokens: number;
}

/** As much output as most models can write. A small request can also bring a large prompt, such as a stored one. */
const LARGE_CALL = { prompt: 128_000, output: 128_000 };

/** Without a cache hit. With no prices it costs nothing. */
export function amountFor(counts: { prompt: number; output: number }, prices: Prices | null): Amount {
  const dollars = costOf(withTier({ ...counts, cached: 0 }, prices), prices) ?? 0;
  return { dollars, tokens: counts.prompt + counts.output };
}

export class CallForecast {
  replies = 0;
  #totalOutput = 0;
  /** What the provider counted in the latest prompt, beyond our own count. */
  #extraPrompt = 0;
  #largest: Amount = { dollars: 0, tokens: 0 };

  get meanOutput(): number {
    return this.replies && Math.round(this.#totalOutput / this.replies);
  }

  /** `estimated` is our own count of a prompt. */
  promptTokens(estimated: number): number {
    return estimated + this.#extraPrompt;
  }

  addReply({ prompt, output }: Usage, estimated: number): void {
    this.replies++;
    this.#totalOutput += output ?? 0;
    this.#extraPrompt = Math.max(0, (prompt ?? 0) - estimated);
  }

  addCharge({ dollars, tokens }: Amount): void {
    this.#largest = {
      dollars: Math.max(this.#largest.dollars, dollars),
      tokens: Math.max(this.#largest.tokens, tokens),
    };
  }

  /**
   * What to set aside for a call: the part of it that is `known`, plus the largest call so far. A few replies prove
   * little, so it is at least a large call, or all that is `left`, divided by one more than their number. Where a large
   * call would use up the limit, one call goes first, then two, then four, as in TCP's slow start.
   */
  reservation(known: Amount, { prices, left }: { prices: Prices | null; left: Amount }): Amount {
    const large = amountFor(LARGE_CALL, prices);
    const inUnit = (unit: keyof Amount): number =>
      Math.max(known[unit] + this.#largest[unit], Math.min(large[unit], left[unit]) / (this.replies + 1));
    return { dollars: inUnit("dollars"), tokens: inUnit("tokens") };
  }
}
