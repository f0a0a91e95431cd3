import type { Model, Reply, Usage } from "../agent/seams.ts";
import { estimateTokens } from "../context/tokens.ts";
import { costOf, type Prices } from "../models/prices.ts";

export interface Limits {
  readonly max_cost: number | null;
  readonly max_tokens: number | null;
}

/** Counts what an experiment has spent, against its limits. A count that is missing is taken at its dearest. */
export class Wallet {
  /** `null` until a call with a price has been made. */
  dollars: number | null = null;
  tokens = 0;

  constructor(readonly prices: Prices | null, readonly limits: Limits) {}

  /** Which limit has been reached, if any. */
  get reached(): string | undefined {
    const { max_cost, max_tokens } = this.limits;
    if (max_cost !== null && (this.dollars ?? 0) >= max_cost) return `--max-cost ${max_cost} was reached`;
    if (max_tokens !== null && this.tokens >= max_tokens) return `--max-tokens ${max_tokens} was reached`;
    return undefined;
  }

  charge(usage: Usage, estimate = { prompt: 0, output: 0 }): void {
    const [prompt, output] = [usage.prompt ?? estimate.prompt, usage.output ?? estimate.output];
    const cost = costOf({ ...usage, prompt, cached: usage.cached ?? 0, output }, this.prices);
    if (cost !== null) this.dollars = (this.dollars ?? 0) + cost;
    this.tokens += prompt + output;
  }

  /** `prompt` is our own count of the request. */
  chargeCall({ usage, message }: Reply, prompt: number): void {
    this.charge(usage, { prompt, output: estimateTokens([message]) });
  }

  /** Charges each call of `model`. */
  paying(model: Model): Model {
    return async (request) => {
      const reply = await model(request);
      this.chargeCall(reply, estimateTokens([...request.tools, ...request.messages]));
      return reply;
    };
  }
}
