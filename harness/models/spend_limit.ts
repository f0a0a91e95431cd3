import { type Model, type Progress, type Reply, TurnStopped, type Usage } from "../agent/seams.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { backendOf, type Endpoints, type ModelId } from "./endpoint.ts";
import { costOf, type Prices, withTier } from "./prices.ts";

export interface SpendLimits {
  readonly max_cost: number | null;
  readonly max_tokens: number | null;
}

/** A call that ended without a reply, and may be billed all the same. */
export interface FailedTry {
  readonly model: ModelId;
  readonly usage: Usage;
  /** Our own count of its prompt. */
  readonly estimated: number;
}

/** A limit lets a reply of up to this many tokens finish: most of it is paid for either way. */
const ORDINARY_REPLY = 4096;
const MAX_CALLS_WITHOUT_COST = 2;
/** To guess prices from a bill: at most providers, output costs up to 8 times the input, and a hit a tenth or less. */
const OUTPUT_TO_INPUT = 8;
const HIT_TO_INPUT = 0.1;

/** Counts what a command has spent on all its models. A count that is missing is estimated, with no cache hit. */
export class SpendLimit {
  /** `null` until a call with a price has been made. */
  dollars: number | null = null;
  tokens = 0;
  /** The output so far of each reply that is still streaming. */
  readonly #streams = new Set<{ readonly model: ModelId; tokens: number }>();
  /** For models that bill and have no prices: the highest that their bills so far allow for. */
  readonly #guessedPrices = new Map<ModelId, Prices>();
  readonly #callsWithoutCost = new Map<ModelId, number>();

  constructor(readonly models: Endpoints, readonly limits: SpendLimits) {}

  /** Whether `--max-cost` rests on the costs in this model's replies, and none has come yet. */
  awaitsFirstCost(model: ModelId): boolean {
    return this.#needsBills(model) && !this.#guessedPrices.has(model);
  }

  /** Which limit has been reached, if any. */
  get reached(): string | undefined {
    if ([...this.#callsWithoutCost.values()].some((count) => count >= MAX_CALLS_WITHOUT_COST)) {
      return "the server's replies do not say what they cost, so --max-cost cannot work. Add --prices";
    }
    return this.#reachedWith([]);
  }

  /** Adds one call, or a sum with no unknown part. Returns `usage` with each gap filled by an estimate. */
  charge(model: ModelId, usage: Usage, estimate = { prompt: 0, output: 0 }): Usage {
    const { prices } = this.models[model]!;
    const prompt = usage.prompt ?? estimate.prompt;
    const output = usage.output ?? estimate.output;
    let filled: Usage = { ...usage, prompt, cached: usage.cached ?? 0, output };
    if (usage.prompt === null || usage.cached === null || usage.output === null) {
      filled = withTier({ ...filled, estimated: true }, prices);
    }
    if (!prices && prompt + output > 0) filled = this.#withBill(model, filled);
    const cost = costOf(filled, prices);
    if (cost !== null) this.dollars = (this.dollars ?? 0) + cost;
    this.tokens += prompt + output;
    return filled;
  }

  /** `prompt` is our own count of the request. */
  chargeCall(model: ModelId, { usage, message }: Reply, prompt: number): void {
    this.charge(model, withTier(usage, this.models[model]!.prices), { prompt, output: estimateTokens([message]) });
  }

  /** Charges each call, also one that fails, and stops a long reply that would pass a limit. */
  charging(
    call: Model,
    { model, onFailedTry }: { model: ModelId; onFailedTry: ((failed: FailedTry) => void) | undefined },
  ): Model {
    return async (request) => {
      const estimated = estimateTokens([...request.tools, ...request.messages]);
      const stream = { model, tokens: 0 };
      let progress: Progress | undefined;
      const onProgress = (now: Progress): void => {
        const isLong = now.outputTokens > Math.max(ORDINARY_REPLY, stream.tokens);
        progress = now;
        stream.tokens = now.outputTokens;
        const reached = isLong && this.#reachedWith([...this.#streams]);
        if (reached) throw new TurnStopped("cancelled", reached);
      };
      this.#streams.add(stream);
      try {
        const reply = await call({ ...request, onProgress });
        this.chargeCall(model, reply, estimated);
        if (reply.usage.billed === undefined) this.#countCallWithoutCost(model);
        else this.#callsWithoutCost.delete(model);
        return reply;
      } catch (error) {
        const failed = progress && this.#chargeFailedTry(model, { progress, estimated });
        if (failed) onFailedTry?.(failed);
        throw error;
      } finally {
        this.#streams.delete(stream);
      }
    };
  }

  #chargeFailedTry(model: ModelId, { progress, estimated }: { progress: Progress; estimated: number }): FailedTry {
    // A count from the start of the stream says nothing of what came after it.
    const isStale = (progress.usage.output ?? 0) < progress.outputTokens / 2;
    const { billed: _, ...counts } = progress.usage;
    const reported = withTier(isStale ? { ...counts, output: null } : progress.usage, this.models[model]!.prices);
    const usage = this.charge(model, reported, { prompt: estimated, output: progress.outputTokens });
    const shouldHaveBill = progress.usage.prompt !== null || progress.outputTokens > ORDINARY_REPLY;
    if (this.awaitsFirstCost(model) && shouldHaveBill) this.#countCallWithoutCost(model);
    return { model, usage, estimated };
  }

  #reachedWith(streams: readonly { model: ModelId; tokens: number }[]): string | undefined {
    const { max_cost, max_tokens } = this.limits;
    let dollars = this.dollars ?? 0;
    let tokens = this.tokens;
    for (const stream of streams) {
      const prices = this.models[stream.model]!.prices ?? this.#guessedPrices.get(stream.model);
      dollars += stream.tokens * (prices?.output ?? 0) / 1e6;
      tokens += stream.tokens;
    }
    if (max_cost !== null && dollars >= max_cost) return `--max-cost ${max_cost} was reached`;
    if (max_tokens !== null && tokens >= max_tokens) return `--max-tokens ${max_tokens} was reached`;
    return undefined;
  }

  #needsBills(model: ModelId): boolean {
    const endpoint = this.models[model]!;
    return this.limits.max_cost !== null && !endpoint.prices && backendOf(endpoint).bills === true;
  }

  #countCallWithoutCost(model: ModelId): void {
    if (this.#needsBills(model)) this.#callsWithoutCost.set(model, (this.#callsWithoutCost.get(model) ?? 0) + 1);
  }

  /** Learns from a bill, or fills in a missing one from the earlier bills. */
  #withBill(model: ModelId, usage: Usage): Usage {
    const guessed = this.#guessedPrices.get(model);
    if (usage.billed === undefined) {
      return guessed ? { ...usage, billed: costOf(usage, guessed)!, estimated: true } : usage;
    }
    const input = usage.billed / costOf(usage, typicalPrices(1))!;
    this.#guessedPrices.set(model, typicalPrices(Math.max(input, guessed?.input ?? 0)));
    return usage;
  }
}

function typicalPrices(input: number): Prices {
  return { input, cached: input * HIT_TO_INPUT, output: input * OUTPUT_TO_INPUT, as_of: "guessed" };
}
