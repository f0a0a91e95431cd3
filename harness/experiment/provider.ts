import { type Model, TurnStopped } from "../agent/seams.ts";
import { explain } from "../input/errors.ts";
import type { ModelOptions } from "../models/backends.ts";
import { connect, type Endpoint } from "../models/endpoint.ts";
import { ProviderFault } from "../models/faults.ts";
import { PrefixCache } from "../models/mock/cache.ts";
import type { Playbook } from "../models/mock/playbook.ts";
import { mockHandler } from "../models/mock/server.ts";
import { retrying, type RetryPolicy } from "../models/retry.ts";
import { type Limits, Wallet } from "./wallet.ts";

export interface ProviderSettings extends Limits, RetryPolicy {
  readonly stall_timeout: number;
  readonly seed: number;
  readonly mock_rule_loss: number;
  readonly mock_slip: number;
}

/** One command's use of a backend. Its models share a wallet, and all stop when one meets a fault that no retry can mend. */
export class Provider {
  readonly wallet: Wallet;
  /** Aborts when the command is interrupted or halted. */
  readonly signal: AbortSignal;
  readonly #halt = new AbortController();
  readonly #cache = new PrefixCache();
  #answered = false;

  constructor(
    readonly endpoint: Endpoint & { readonly settings: ProviderSettings },
    readonly access: {
      readonly apiKey: string | undefined;
      readonly signal: AbortSignal;
      readonly adapter?: Model | undefined;
    },
  ) {
    this.wallet = new Wallet(endpoint.prices, endpoint.settings);
    this.signal = AbortSignal.any([access.signal, this.#halt.signal]);
  }

  /** Why no more calls are made, if that is so. */
  get stopped(): string | undefined {
    if (this.access.signal.aborted) return "it was interrupted";
    return this.#halt.signal.aborted ? explain(this.#halt.signal.reason) : this.wallet.reached;
  }

  halt(reason: unknown): void {
    this.#halt.abort(reason);
  }

  /** `playbook` is what the mock is to do, if the backend is the mock. */
  model(
    options: ModelOptions,
    { playbook, onRetry }: { playbook?: Playbook; onRetry?: (cause: string) => void } = {},
  ): Model {
    const { settings, simulated } = this.endpoint;
    const mock = {
      seed: settings.seed,
      ruleLoss: settings.mock_rule_loss,
      slip: settings.mock_slip,
      cache: this.#cache,
    };
    const connection = simulated
      ? { handler: mockHandler(playbook ? [playbook] : [], mock) }
      : { apiKey: this.access.apiKey, stallSeconds: settings.stall_timeout };
    const model = this.wallet.paying(
      retrying(this.access.adapter ?? connect(this.endpoint, options, connection), settings, onRetry),
    );
    return async (request) => {
      // Calls in flight are paid for either way, so a limit lets them finish and only stops new ones.
      if (this.stopped) throw new TurnStopped("cancelled", this.stopped);
      try {
        const reply = await model(request);
        this.#answered = true;
        return reply;
      } catch (error) {
        const remedy = error instanceof ProviderFault ? error.remedy : undefined;
        if (remedy === "halt" || (remedy === "reconnect" && !this.#answered)) this.halt(error);
        throw this.signal.aborted ? new TurnStopped("cancelled", this.stopped!) : error;
      }
    };
  }
}
