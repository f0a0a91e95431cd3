import { type Model, type ModelRequest, type Progress, type Reply, TurnStopped, type Usage } from "../agent/seams.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { isReachable } from "../network/reachable.ts";
import { type Amount, amountFor, CallForecast } from "./call_forecast.ts";
import { backendOf, type Endpoints, extraCallIn, type ModelId } from "./endpoint.ts";
import { ProviderFault } from "./faults.ts";
import { costOf, type Prices, ratesFor, roundedDollars, withTier } from "./prices.ts";
import { TimedOut } from "./watchdog.ts";

export interface SpendLimits {
  readonly max_cost: number | null;
  readonly max_tokens: number | null;
}

export interface LimitReport {
  /** Only if the command reached `--max-cost` or `--max-tokens`. It says which. */
  readonly limit_reached?: string;
}

/** A call that ended without a reply, and may be billed all the same. */
export interface FailedTry {
  readonly model: ModelId;
  readonly usage: Usage;
  /** Our own count of its prompt. */
  readonly estimated: number;
}

/** One try, from when it asks for room under the limits until it is charged. */
interface OpenCall {
  readonly model: ModelId;
  readonly request: ModelRequest;
  /** Our own count of its prompt. */
  readonly estimated: number;
  /** Missing until the server has answered. */
  progress?: Progress;
}

const NO_PROGRESS: Progress = { usage: { prompt: null, cached: null, output: null }, outputTokens: 0 };
/** A limit lets a reply of up to this many tokens finish: most of it is paid for either way. */
const ORDINARY_REPLY = 4096;
const MAX_CALLS_WITHOUT_COST = 2;
/** To guess prices from a bill: at most providers, output costs up to 8 times the input, and a hit a tenth or less. */
const OUTPUT_TO_INPUT = 8;
const HIT_TO_INPUT = 0.1;

/**
 * Counts what a command has spent on all its models, and holds its calls to the limits. A count that is missing is
 * estimated, with no cache hit.
 */
export class SpendLimit {
  /** `null` until a call with a price has been made. */
  dollars: number | null = null;
  tokens = 0;
  /** Whether a part of these totals is our estimate. */
  isEstimated = false;
  readonly #inFlight = new Set<OpenCall>();
  /** In the order that they came. Each has the function that ends its wait. */
  readonly #waiting = new Map<OpenCall, (refusal?: unknown) => void>();
  readonly #forecasts = new Map<ModelId, CallForecast>();
  /** For models that bill and have no prices: the highest that their bills so far allow for. */
  readonly #guessedPrices = new Map<ModelId, Prices>();
  readonly #callsWithoutCost = new Map<ModelId, number>();

  constructor(readonly models: Endpoints, readonly limits: SpendLimits) {}

  /** Whether `--max-cost` rests on the costs in this model's replies, and none has come yet. */
  awaitsFirstCost(model: ModelId): boolean {
    return this.#needsBills(model) && !this.#guessedPrices.has(model);
  }

  /** Why no more calls may be made, if that is so. */
  get reached(): string | undefined {
    if ([...this.#callsWithoutCost.values()].some((count) => count >= MAX_CALLS_WITHOUT_COST)) {
      return "the server's replies do not say what they cost, so --max-cost cannot work. Add --prices";
    }
    return this.passedLimit;
  }

  /** Which limit the totals have reached, if any. */
  get passedLimit(): string | undefined {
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
    if (cost !== null) this.dollars = roundedDollars((this.dollars ?? 0) + cost);
    this.isEstimated ||= filled.estimated === true;
    this.tokens += prompt + output;
    return filled;
  }

  /** `prompt` is our own count of the request. */
  chargeCall(model: ModelId, { usage, message }: Reply, prompt: number): Usage {
    const estimate = { prompt, output: estimateTokens([message]) };
    return this.charge(model, withTier(usage, this.models[model]!.prices), estimate);
  }

  /**
   * Starts a call only when the limits have room for it, and charges it, also if it fails. Stops a long reply that would
   * pass a limit.
   */
  charging(
    call: Model,
    { model, onFailedTry }: { model: ModelId; onFailedTry: ((failed: FailedTry) => void) | undefined },
  ): Model {
    return async (request) => {
      const open: OpenCall = { model, request, estimated: estimateTokens([...request.tools, ...request.messages]) };
      const onProgress = (now: Progress): void => {
        const isLong = now.outputTokens > Math.max(ORDINARY_REPLY, open.progress?.outputTokens ?? 0);
        open.progress = now;
        const reached = isLong && this.#reachedWith([...this.#inFlight].map((other) => this.#streamed(other)));
        if (reached) throw new TurnStopped("cancelled", reached);
      };
      await this.#waitForRoom(open);
      let isSent = false;
      try {
        request.signal.throwIfAborted();
        isSent = true;
        const reply = await call({ ...request, onProgress });
        this.#chargeReply(open, reply);
        return reply;
      } catch (error) {
        const mayBeBilled = open.progress || (isSent && await this.#wasCutOffAtServer(open, error));
        const failed = mayBeBilled && this.#chargeFailedTry(open);
        if (failed) onFailedTry?.(failed);
        throw error;
      } finally {
        this.#inFlight.delete(open);
        this.#startWaiting();
      }
    };
  }

  /** Puts the call in flight, or throws. */
  async #waitForRoom(open: OpenCall): Promise<void> {
    const { signal, abandoned } = open.request;
    const wait = new Promise<unknown>((resolve) => this.#waiting.set(open, resolve));
    const leave = (): void => this.#endWait(open, signal.aborted ? signal.reason : abandoned!.reason);
    this.#startWaiting();
    const signals = !this.#waiting.has(open) ? [] : abandoned ? [signal, abandoned] : [signal];
    for (const each of signals) each.addEventListener("abort", leave);
    if (signals.some(({ aborted }) => aborted)) leave();
    const refusal = await wait;
    for (const each of signals) each.removeEventListener("abort", leave);
    if (refusal !== undefined) throw refusal;
  }

  /** A call starts while the limits hold more than is reserved for those in flight. So only the last can pass a limit. */
  #startWaiting(): void {
    const { reached } = this;
    for (const open of this.#waiting.keys()) {
      if (reached) this.#endWait(open, new TurnStopped("cancelled", reached));
      else if (this.#isAllReserved()) return;
      else {
        this.#inFlight.add(open);
        this.#endWait(open);
      }
    }
  }

  #endWait(open: OpenCall, refusal?: unknown): void {
    this.#waiting.get(open)?.(refusal);
    this.#waiting.delete(open);
  }

  #isAllReserved(): boolean {
    const { max_cost, max_tokens } = this.limits;
    if (max_cost === null && max_tokens === null) return false;
    const left = {
      dollars: (max_cost ?? Infinity) - (this.dollars ?? 0),
      tokens: (max_tokens ?? Infinity) - this.tokens,
    };
    const calls = [...this.#inFlight];
    if (calls.some(({ model }) => this.awaitsFirstCost(model))) return true;
    const reservations = calls.map(({ model, estimated, progress }) => {
      const prices = this.#prices(model);
      const known = amountFor({ prompt: estimated, output: progress?.outputTokens ?? 0 }, prices);
      return this.#forecast(model).reservation(known, { prices, left });
    });
    return this.#reachedWith(reservations) !== undefined;
  }

  #chargeReply({ model, request, estimated }: OpenCall, reply: Reply): void {
    const usage = this.chargeCall(model, reply, estimated);
    for (const extra of reply.extraCalls ?? []) {
      const [id, usage] = extraCallIn(this.models, { id: model, extra });
      this.chargeCall(id, { ...reply, usage }, 0);
    }
    this.#noteSize(model, usage);
    if (!request.embedding) this.#forecast(model).addReply(usage, estimated);
    if (reply.usage.billed === undefined) this.#countCallWithoutCost(model);
    else this.#callsWithoutCost.delete(model);
  }

  /** For a call with no answer. A server can be at work with no header sent, as it is on every unstreamed call. */
  async #wasCutOffAtServer({ model, request: { signal } }: OpenCall, error: unknown): Promise<boolean> {
    const { simulated, base_url } = this.models[model]!;
    if (simulated || !base_url || !(signal.aborted || error instanceof TimedOut)) return false;
    // A fault such as a wrong key stopped the command, and the server would have refused this call as well.
    if (signal.reason instanceof ProviderFault && this.#forecast(model).replies === 0) return false;
    return await isReachable(new URL(base_url));
  }

  #chargeFailedTry({ model, request, estimated, progress = NO_PROGRESS }: OpenCall): FailedTry {
    const forecast = this.#forecast(model);
    // A count from the start of the stream says nothing of what came after it.
    const isStale = (progress.usage.output ?? 0) < progress.outputTokens / 2;
    const { billed: _, ...counts } = progress.usage;
    const reported = isStale ? { ...counts, output: null } : progress.usage;
    const prompt = request.embedding ? estimated : forecast.promptTokens(estimated);
    const output = Math.max(progress.outputTokens, request.isUnstreamed ? forecast.meanOutput : 0);
    const known = request.embedding ? { ...reported, embedded: prompt } : reported;
    const usage = this.charge(model, withTier(known, this.models[model]!.prices), { prompt, output });
    this.#noteSize(model, usage);
    const shouldHaveBill = progress.usage.prompt !== null || progress.outputTokens > ORDINARY_REPLY;
    if (this.awaitsFirstCost(model) && shouldHaveBill) this.#countCallWithoutCost(model);
    return { model, usage, estimated };
  }

  #noteSize(model: ModelId, usage: Usage): void {
    const dollars = costOf(usage, this.models[model]!.prices) ?? 0;
    this.#forecast(model).addCharge({ dollars, tokens: usage.prompt! + usage.output! });
  }

  /** The call's output so far, at the rate for the size of its prompt. */
  #streamed({ model, estimated, progress }: OpenCall): Amount {
    const prices = this.#prices(model);
    const tokens = progress?.outputTokens ?? 0;
    const rates = prices && ratesFor(progress?.usage.prompt ?? estimated, prices);
    return { dollars: tokens * (rates?.output ?? 0) / 1e6, tokens };
  }

  #reachedWith(more: readonly Amount[]): string | undefined {
    const { max_cost, max_tokens } = this.limits;
    const dollars = roundedDollars(more.reduce((sum, { dollars }) => sum + dollars, this.dollars ?? 0))!;
    const tokens = Math.round(more.reduce((sum, { tokens }) => sum + tokens, this.tokens));
    if (max_cost !== null && dollars >= max_cost) return `--max-cost ${max_cost} was reached`;
    if (max_tokens !== null && tokens >= max_tokens) return `--max-tokens ${max_tokens} was reached`;
    return undefined;
  }

  #prices(model: ModelId): Prices | null {
    return this.models[model]!.prices ?? this.#guessedPrices.get(model) ?? null;
  }

  #forecast(model: ModelId): CallForecast {
    if (!this.#forecasts.has(model)) this.#forecasts.set(model, new CallForecast());
    return this.#forecasts.get(model)!;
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
