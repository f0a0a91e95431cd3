import { type Model, TurnStopped } from "../agent/seams.ts";
import { explain } from "../input/errors.ts";
import { connect } from "./connect.ts";
import type { Endpoints, ModelId, ModelSetup } from "./endpoint.ts";
import { ProviderFault } from "./faults.ts";
import { forwardingModel } from "./forward.ts";
import type { Keys } from "./keys.ts";
import { agentMockHandler, type AgentMockOptions } from "./mock/agent_server.ts";
import { PrefixCache } from "./mock/cache.ts";
import type { Playbook } from "./mock/playbook.ts";
import { mockHandler } from "./mock/server.ts";
import { withoutThinkTags } from "./protocols/think_tags.ts";
import { RejectedSetting, SettingsWatch } from "./rejected_settings.ts";
import { retrying, type RetryPolicy } from "./retry.ts";
import { type FailedTry, SpendLimit, type SpendLimits } from "./spend_limit.ts";

export interface ProviderSettings extends SpendLimits, RetryPolicy {
  readonly stall_timeout: number;
  readonly seed: number;
  readonly mock_rule_loss: number;
  readonly mock_slip: number;
}

export interface ModelUse {
  /** What the mock is to do, if the backend is the mock. */
  readonly playbook?: Playbook;
  /** Set for a model that is given the requests of another program. It says how the mock is to answer them. */
  readonly forwarding?: AgentMockOptions | undefined;
  readonly onRetry?: (cause: string) => void;
  readonly onFailedTry?: (failed: FailedTry) => void;
  /** The server took these settings in an earlier command, so a request that it rejects is itself at fault. */
  readonly wasAccepted?: boolean;
}

export interface ProviderAccess {
  readonly keys: Keys;
  readonly signal: AbortSignal;
  /** A program's own model, in place of every endpoint. */
  readonly adapter?: Model | undefined;
}

/** What one command has learnt of an endpoint. */
class EndpointState {
  readonly mockCache = new PrefixCache();
  readonly settings = new SettingsWatch();
  hasAnswered = false;
}

/** One command's use of its models. They share a spend limit, and all stop at a fault that no retry can fix. */
export class Provider {
  readonly models: Endpoints;
  readonly settings: ProviderSettings;
  readonly spending: SpendLimit;
  /** Aborts when the command is interrupted or halted. */
  readonly signal: AbortSignal;
  readonly #halt = new AbortController();
  readonly #states: ReadonlyMap<ModelId, EndpointState>;

  constructor(
    { models, settings }: { models: Endpoints; settings: ProviderSettings },
    readonly access: ProviderAccess,
  ) {
    this.models = models;
    this.settings = settings;
    this.spending = new SpendLimit(models, settings);
    this.signal = AbortSignal.any([access.signal, this.#halt.signal]);
    this.#states = new Map(Object.keys(models).map((id) => [id, new EndpointState()]));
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

  model(setup: ModelSetup, use: ModelUse = {}): Model {
    const { onRetry, onFailedTry, wasAccepted } = use;
    const id = setup.model;
    const state = this.#states.get(id)!;
    const charged = this.spending.charging(this.#unlessStopped(this.#connect(setup, use)), { model: id, onFailedTry });
    const allTries = retrying(charged, this.settings, onRetry);
    const model = wasAccepted ? allTries : state.settings.watching(allTries, setup);
    return async (request) => {
      try {
        const reply = await model(request);
        state.hasAnswered = true;
        return reply;
      } catch (error) {
        // A call that was cancelled by a halt throws the fault of another.
        const isOwnFault = error instanceof ProviderFault && !this.signal.aborted;
        if (isOwnFault && this.#states.size > 1) error.message = `${id}: ${error.message}`;
        const remedy = error instanceof ProviderFault ? error.remedy : undefined;
        const isAtLimit = error instanceof TurnStopped && error.stop === "cancelled" && !this.stopped;
        if (remedy === "halt" || (remedy === "reconnect" && !state.hasAnswered) || isAtLimit) this.halt(error);
        throw this.signal.aborted ? new TurnStopped("cancelled", this.stopped!) : error;
      }
    };
  }

  #connect(setup: ModelSetup, { playbook, forwarding }: ModelUse): Model {
    const { adapter, keys } = this.access;
    if (adapter) {
      return async (request) => {
        const reply = await adapter(request);
        return { ...reply, message: withoutThinkTags(reply.message) };
      };
    }
    const endpoint = this.models[setup.model]!;
    const { seed, mock_rule_loss: ruleLoss, mock_slip: slip, stall_timeout: stallSeconds } = this.settings;
    if (!endpoint.simulated) {
      const access = { apiKey: keys[setup.model], stallSeconds };
      return forwarding ? forwardingModel(endpoint, access) : connect(endpoint, setup, access);
    }
    const playbooks = playbook ? [playbook] : [];
    if (forwarding) {
      return forwardingModel(endpoint, {
        handler: agentMockHandler(playbooks, { ...forwarding, seed, ruleLoss, slip }),
      });
    }
    const cache = this.#states.get(setup.model)!.mockCache;
    return connect(endpoint, setup, { handler: mockHandler(playbooks, { seed, ruleLoss, slip, cache }) });
  }

  /** Sends no try after an interruption or a halt. */
  #unlessStopped(model: Model): Model {
    return (request) =>
      this.signal.aborted ? Promise.reject(new TurnStopped("cancelled", this.stopped!)) : model(request);
  }
}
