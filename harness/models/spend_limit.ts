import { type Model, type Progress, type Reply, TurnStopped, type Usage } from "../agent/seams.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { costOf, type Prices, withTier } from "./prices.ts";

export interface Limits {
  readonly max_cost: number | null;
  readonly max_tokens: number | null;
}

/** A call that ended without a reply, and may be billed all the same. */
export interface FailedTry {
  readonly usage: Usage;
  /** Our own count of its prompt. */
  readonly estimated: number;
}

interface Counts {
  readonly prompt: number;
  readonly output: number;
}

/** A limit lets a reply of up to this many tokens finish: most of it is paid for either way. */
const ORDINARY_REPLY = 4096;
const MAX_CALLS_WITHOUT_COST = 2;
/** To guess prices from a bill: at most providers, output costs up to 8 times the input, and a hit a tenth or less. */
const OUTPUT_TO_INPUT = 8;
const HIT_TO_INPUT = 0.1;

/** Counts what a command has spent, against its limits. A count that is missing is estimated, with no cache hit. */
export class SpendLimit {
  /** `null` until a call with a price has been made. */
  dollars: number | null = null;
  tokens = 0;
  /** Output of the replies that are still streaming. */
  #streamingTokens = 0;
  /** Without prices: the highest that the bills so far allow for. */
  #guessedPrices: Prices | undefined;
  #callsWithoutCost = 0;

  constructor(readonly prices: Prices | null, readonly limits: Limits) {}

  /** Whether `--max-cost` rests on the costs in replies, and none has come yet. */
  get awaitsFirstCost(): boolean {
    return this.limits.max_cost !== null && !this.prices && !this.#guessedPrices;
  }

  /** Which limit has been reached, if any. */
  get reached(): string | undefined {
    if (this.limits.max_cost !== null && this.#callsWithoutCost >= MAX_CALLS_WITHOUT_COST) {
      return "the server's replies do not say what they cost, so --max-cost cannot work. Add --prices";
    }
    return this.#reachedWith(0);
  }

  #reachedWith(moreOutput: number): string | undefined {
    const { max_cost, max_tokens } = this.limits;
    const rate = ((this.prices ?? this.#guessedPrices)?.output ?? 0) / 1e6;
    const dollars = (this.dollars ?? 0) + moreOutput * rate;
    if (max_cost !== null && dollars >= max_cost) return `--max-cost ${max_cost} was reached`;
    if (max_tokens !== null && this.tokens + moreOutput >= max_tokens) return `--max-tokens ${max_tokens} was reached`;
    return undefined;
  }

  /** Adds one call, or a sum with no unknown part. Returns `usage` with each gap filled by an estimate. */
  charge(usage: Usage, estimate: Counts = { prompt: 0, output: 0 }): Usage {
    const prompt = usage.prompt ?? estimate.prompt;
    const output = usage.output ?? estimate.output;
    const tokens = prompt + output;
    let filled: Usage = { ...usage, prompt, cached: usage.cached ?? 0, output };
    if (usage.prompt === null || usage.cached === null || usage.output === null) {
      filled = withTier({ ...filled, estimated: true }, this.prices);
    }
    if (!this.prices && usage.billed !== undefined && tokens > 0) this.#guessPrices(filled);
    else if (!this.prices && this.#guessedPrices && tokens > 0) {
      filled = { ...filled, billed: costOf(filled, this.#guessedPrices)!, estimated: true };
    }
    const cost = costOf(filled, this.prices);
    if (cost !== null) this.dollars = (this.dollars ?? 0) + cost;
    this.tokens += tokens;
    return filled;
  }

  #guessPrices(usage: Usage): void {
    const scaled = (input: number): Prices => ({
      input,
      cached: input * HIT_TO_INPUT,
      output: input * OUTPUT_TO_INPUT,
      as_of: "guessed",
    });
    const input = usage.billed! / costOf(usage, scaled(1))!;
    this.#guessedPrices = scaled(Math.max(input, this.#guessedPrices?.input ?? 0));
  }

  /** `prompt` is our own count of the request. */
  chargeCall({ usage, message }: Reply, prompt: number): void {
    this.charge(usage, { prompt, output: estimateTokens([message]) });
  }

  /** Charges each call of `model`, also one that fails, and stops a long reply that would pass a limit. */
  charging(model: Model, onFailedTry?: (failed: FailedTry) => void): Model {
    return async (request) => {
      const estimated = estimateTokens([...request.tools, ...request.messages]);
      let progress: Progress | undefined;
      const onProgress = (now: Progress): void => {
        this.#streamingTokens += now.outputTokens - (progress?.outputTokens ?? 0);
        const isLong = now.outputTokens > Math.max(ORDINARY_REPLY, progress?.outputTokens ?? 0);
        progress = now;
        const reached = isLong && this.#reachedWith(this.#streamingTokens);
        if (reached) throw new TurnStopped("cancelled", reached);
      };
      try {
        const answer = await model({ ...request, onProgress });
        const reply = { ...answer, usage: withTier(answer.usage, this.prices) };
        this.chargeCall(reply, estimated);
        this.#callsWithoutCost = this.prices || reply.usage.billed !== undefined ? 0 : this.#callsWithoutCost + 1;
        return reply;
      } catch (error) {
        if (!progress) throw error;
        // A count from the start of the stream says nothing of what came after it.
        const isStale = (progress.usage.output ?? 0) < progress.outputTokens / 2;
        const { billed: _, ...counts } = progress.usage;
        const reported = isStale ? { ...counts, output: null } : progress.usage;
        const usage = this.charge(withTier(reported, this.prices), {
          prompt: estimated,
          output: progress.outputTokens,
        });
        const shouldHaveBill = progress.usage.prompt !== null || progress.outputTokens > ORDINARY_REPLY;
        if (this.awaitsFirstCost && shouldHaveBill) this.#callsWithoutCost++;
        onFailedTry?.({ usage, estimated });
        throw error;
      } finally {
        this.#streamingTokens -= progress?.outputTokens ?? 0;
      }
    };
  }
}
