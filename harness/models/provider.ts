import pLimit from "p-limit";
import { type Model, TurnStopped } from "../agent/seams.ts";
import { explain } from "../input/errors.ts";
import type { ModelOptions } from "./backends.ts";
import { connect } from "./connect.ts";
import type { Endpoint } from "./endpoint.ts";
import { ProviderFault } from "./faults.ts";
import { PrefixCache } from "./mock/cache.ts";
import type { Playbook } from "./mock/playbook.ts";
import { mockHandler } from "./mock/server.ts";
import { withoutThinkTags } from "./protocols/think_tags.ts";
import { RejectedSetting, SettingsWatch } from "./rejected_settings.ts";
import { retrying, type RetryPolicy } from "./retry.ts";
import { type FailedTry, type Limits, SpendLimit } from "./spend_limit.ts";

export interface ProviderSettings extends Limits, RetryPolicy {
  readonly stall_timeout: number;
  readonly seed: number;
  readonly mock_rule_loss: number;
  readonly mock_slip: number;
}

export interface ModelUse {
  /** What the mock is to do, if the backend is the mock. */
  readonly playbook?: Playbook;
  readonly onRetry?: (cause: string) => void;
  readonly onFailedTry?: (failed: FailedTry) => void;
  /** The server took these settings in an earlier command, so a request that it rejects is itself at fault. */
  readonly wasAccepted?: boolean;
}

/** One command's use of a backend. Its models share a spend limit, and all stop at a fault that no retry can fix. */
export class Provider {
  readonly spending: SpendLimit;
  /** Aborts when the command is interrupted or halted. */
  readonly signal: AbortSignal;
  readonly #halt = new AbortController();
  readonly #cache = new PrefixCache();
  readonly #settings = new SettingsWatch();
  readonly #oneAtATime = pLimit(1);
  #answered = false;

  constructor(
    readonly endpoint: Endpoint & { readonly settings: ProviderSettings },
    readonly access: {
      readonly apiKey: string | undefined;
      readonly signal: AbortSignal;
      readonly adapter?: Model | undefined;
    },
  ) {
    this.spending = new SpendLimit(endpoint.prices, endpoint.settings);
    this.signal = AbortSignal.any([access.signal, this.#halt.signal]);
  }

  /** Why no more calls are made, if that is so. */
  get stopped(): string | undefined {
    if (this.access.signal.aborted) return "it was interrupted";
    return this.#halt.signal.aborted ? explain(this.#halt.signal.reason) : this.spending.reached;
  }

  /** Whether it stopped for a setting, which a resumed experiment would have too. */
  get hasRejectedSetting(): boolean {
    return this.#halt.signal.reason instanceof RejectedSetting;
  }

  halt(reason: unknown): void {
    this.#halt.abort(reason);
  }

  model(options: ModelOptions, { playbook, onRetry, onFailedTry, wasAccepted }: ModelUse = {}): Model {
    const oneTry = this.#withinLimits(this.spending.charging(this.#connect(options, playbook), onFailedTry));
    const allTries = retrying(oneTry, this.endpoint.settings, onRetry);
    const model = wasAccepted ? allTries : this.#settings.watching(allTries, options);
    return async (request) => {
      try {
        const reply = await model(request);
        this.#answered = true;
        return reply;
      } catch (error) {
        const remedy = error instanceof ProviderFault ? error.remedy : undefined;
        const isAtLimit = error instanceof TurnStopped && error.stop === "cancelled" && !this.stopped;
        if (remedy === "halt" || (remedy === "reconnect" && !this.#answered) || isAtLimit) this.halt(error);
        throw this.signal.aborted ? new TurnStopped("cancelled", this.stopped!) : error;
      }
    };
  }

  #connect(options: ModelOptions, playbook: Playbook | undefined): Model {
    const { settings, simulated } = this.endpoint;
    const { adapter, apiKey } = this.access;
    if (adapter) {
      return async (request) => {
        const reply = await adapter(request);
        return { ...reply, message: withoutThinkTags(reply.message) };
      };
    }
    if (!simulated) return connect(this.endpoint, options, { apiKey, stallSeconds: settings.stall_timeout });
    const mock = {
      seed: settings.seed,
      ruleLoss: settings.mock_rule_loss,
      slip: settings.mock_slip,
      cache: this.#cache,
    };
    return connect(this.endpoint, options, { handler: mockHandler(playbook ? [playbook] : [], mock) });
  }

  /** Starts no try past a limit. Until a reply shows that its cost can be known, tries go one at a time. */
  #withinLimits(model: Model): Model {
    const checked: Model = (request) =>
      this.stopped ? Promise.reject(new TurnStopped("cancelled", this.stopped)) : model(request);
    return async (request) => {
      if (!this.spending.awaitsFirstCost) return await checked(request);
      const reply = await this.#oneAtATime(() => this.spending.awaitsFirstCost ? checked(request) : undefined);
      return reply ?? await checked(request);
    };
  }
}
