/** The gateway during one turn of an external agent: what it lets through, when it stops the turn, and how that ended. */
import type { TurnEnd } from "../../agent/events.ts";
import { TurnStopped } from "../../agent/seams.ts";
import { estimateTokens } from "../../agent/tokens.ts";
import { messageOf } from "../../input/errors.ts";
import { BadRequest, ProviderFault } from "../../models/faults.ts";
import { BrokenReply } from "../../models/forward.ts";
import type { CommandResult } from "../../sandbox/shell.ts";
import type { Workspace } from "../../sandbox/workspace.ts";
import { brief } from "../../text/shorten.ts";
import { plainOutput } from "../../text/terminal_output.ts";
import type { CallEvent } from "../../trajectory/events.ts";
import type { Recorder } from "../../trajectory/recorder.ts";
import { recordChanges } from "../file_recorder.ts";
import {
  type AgentRequest,
  discardBody,
  Gateway,
  type GatewayModel,
  type GatewayOptions,
  requestTokens,
} from "../gateway/gateway.ts";
import { errorResponse, RefusedRequest, requireNoRemoteWork } from "../gateway/refusals.ts";
import {
  asksForWork,
  countingApi,
  modelsResponse,
  probeResponse,
  tokenCountResponse,
  unknownPath,
} from "../gateway/side_requests.ts";

export interface WatchOptions extends Pick<GatewayOptions, "onCall" | "signal"> {
  /** By the name that a request gives. */
  readonly models: ReadonlyMap<string, GatewayModel>;
  readonly max_steps: number;
  readonly window: number | null;
  readonly recorder: Recorder;
  readonly workspace: Workspace;
  /** Brings the workspace's record up to date while the agent runs. */
  rescan(): Promise<void>;
}

/** How long a call may go on after the agent has ended. Its usage comes only with its last event. */
const LAST_CALLS_MS = 25_000;

export class TurnWatch {
  /** Aborts when the agent must stop. */
  readonly signal: AbortSignal;
  readonly changedPaths = new Set<string>();
  readonly #stop = new AbortController();
  readonly #cancelCalls = new AbortController();
  readonly #gateway: Gateway;
  /** One for each request within `max_steps`. It settles when the response begins. */
  readonly #admitted: Promise<unknown>[] = [];
  /** Of the latest side request that got a 404. */
  #notFound: RefusedRequest | undefined;
  /** The provider's count of the largest prompt so far, over our estimate of it. */
  #tokenScale = 1;
  #largestPrompt = 0;
  /** Of the latest request, if it failed. The agent was told, and may get over it. */
  #lastFault: unknown;

  constructor(readonly options: WatchOptions) {
    this.signal = AbortSignal.any([options.signal, this.#stop.signal]);
    this.#gateway = new Gateway({
      route: (request) => this.#route(request),
      other: (request) => Promise.reject(unknownPath(request)),
      onCall: (event, request) => {
        this.#lastFault = undefined;
        this.#correctScale(event);
        options.onCall(event, request);
      },
      onFault: (error) => this.#onFault(error),
      signal: AbortSignal.any([options.signal, this.#cancelCalls.signal]),
    });
  }

  async handle(request: Request): Promise<Response> {
    if (!asksForWork(request)) return await this.#answerSideRequest(request);
    // Every other request counts, since an agent can ask for summaries, or be refused, for ever.
    const { max_steps } = this.options;
    if (this.#admitted.length < max_steps && !this.signal.aborted) {
      const response = this.#gateway.handle(request);
      this.#admitted.push(response.then(() => {}));
      return await response;
    }
    await discardBody(request);
    // Requests that were sent at the same time may still be arriving, and those within the limit get their call.
    await Promise.all(this.#admitted);
    this.#stop.abort(new TurnStopped("max_steps", `It asked for more than ${max_steps} requests in one turn`));
    return errorResponse(this.signal.reason);
  }

  async finish(): Promise<void> {
    const timer = setTimeout(() => this.#cancelCalls.abort(), LAST_CALLS_MS);
    await this.#gateway.settled();
    clearTimeout(timer);
    // With no other request, this was likely meant as the model call, in a protocol that we do not have.
    if (this.#admitted.length === 0 && this.#notFound) this.#onFault(this.#notFound);
  }

  /** `result` is missing if the agent was stopped. Throws if the machine failed. */
  endOf(result: CommandResult | undefined, printed: { stdout: string; stderr: string }): TurnEnd {
    if (this.options.signal.aborted) return { stop: "cancelled" };
    const { aborted, reason } = this.#stop.signal;
    if (aborted && !(reason instanceof TurnStopped)) throw reason;
    if (aborted) return { stop: reason.stop, detail: reason.message };
    const fault = this.#lastFault;
    if (fault instanceof BrokenReply) return { stop: "provider_error", detail: fault.message };
    if (result!.exit === 0) return { stop: "done" };

    const lastWords = brief((plainOutput(printed.stderr) || plainOutput(printed.stdout)).slice(-300), 300);
    const cause = fault ? `Its last request failed: ${messageOf(fault)}` : lastWords && `Its last output: ${lastWords}`;
    const detail = [result!.stopped ?? `The agent exited with ${result!.exit}`, cause].filter(Boolean).join(". ");
    if (result!.stopped) return { stop: "timeout", detail };
    return {
      stop: fault instanceof TurnStopped && !(fault instanceof ProviderFault) ? fault.stop : "agent_error",
      detail,
    };
  }

  async #route({ fields, messages, tools }: AgentRequest): Promise<GatewayModel> {
    const { models, window } = this.options;
    const model = models.get(String(fields.model));
    if (!model) {
      throw new RefusedRequest(
        `The model "${brief(String(fields.model), 80)}" is not the arm's. Ask for $HARNESSLAB_MODEL, which is ${
          [...models.keys()].at(-1)
        }`,
      );
    }
    requireNoRemoteWork(fields);
    const tokens = window ? estimateTokens([...tools, ...messages]) : 0;
    if (window && tokens > window) {
      throw new TurnStopped(
        "overflow",
        `This model's maximum context length is ${window} tokens. The request has ${tokens}`,
      );
    }
    await this.#recordFiles();
    // The agent may have been stopped meanwhile.
    this.signal.throwIfAborted();
    return model;
  }

  /** What has changed by now was done by the tool calls of the last reply. */
  async #recordFiles(): Promise<void> {
    const { workspace, recorder, rescan } = this.options;
    await rescan();
    const paths = recordChanges(workspace, recorder, { changedBefore: this.changedPaths });
    for (const path of paths) this.changedPaths.add(path);
  }

  async #answerSideRequest(request: Request): Promise<Response> {
    const api = countingApi(request);
    if (api) {
      return await requestTokens(api, request)
        .then((tokens) => tokenCountResponse(api, Math.round(tokens * this.#tokenScale)))
        .catch((error) => errorResponse(error));
    }
    await discardBody(request);
    const response = probeResponse(request) ?? modelsResponse(request, [...this.options.models.keys()]);
    if (response) return response;
    this.#notFound = unknownPath(request);
    return errorResponse(this.#notFound, { status: 404 });
  }

  #correctScale({ estimated, reply: { usage } }: CallEvent): void {
    if (!estimated || !usage.prompt || usage.prompt < this.#largestPrompt) return;
    this.#largestPrompt = usage.prompt;
    this.#tokenScale = usage.prompt / estimated;
  }

  #onFault(error: unknown): void {
    if (this.#cancelCalls.signal.aborted || this.options.signal.aborted) return;
    const isForAgent = error instanceof TurnStopped
      ? error instanceof BadRequest || error instanceof BrokenReply ||
        !["provider_error", "cancelled"].includes(error.stop)
      : error instanceof RefusedRequest;
    if (!isForAgent) return this.#stop.abort(error);
    this.#lastFault = error;
    this.options.recorder.add({
      type: "notice",
      kind: error instanceof BrokenReply ? "retry" : "refused",
      detail: messageOf(error),
    });
  }
}
