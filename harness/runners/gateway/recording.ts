/** The gateway in front of a program that runs outside any sandbox. Any model and any tool may pass. */
import type { Model } from "../../agent/seams.ts";
import { messageOf } from "../../input/errors.ts";
import { type Endpoint, idOf, missingPrice, type ModelId, priceListOf } from "../../models/endpoint.ts";
import { bytesWithoutKey, forwardingModel, relayedHeaders, sendRaw } from "../../models/forward.ts";
import { agentMockHandler } from "../../models/mock/agent_server.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import type { ProviderSettings } from "../../models/provider.ts";
import { type FailedTry, SpendLimit } from "../../models/spend_limit.ts";
import { withoutKeys } from "../../text/masking.ts";
import type { TraceEvent } from "../../trajectory/events.ts";
import { EventMasker } from "../../trajectory/masked_events.ts";
import type { Recorder } from "../../trajectory/recorder.ts";
import { failedCall } from "../metering.ts";
import { passEmbeddings } from "./embeddings.ts";
import { bodyOf, Gateway, jsonIn, requestTokens } from "./gateway.ts";
import { errorResponse, RefusedRequest } from "./refusals.ts";
import { gatewayVariables, LOOPBACK_URL, serveOnLoopback } from "./server.ts";
import { countingApi, modelsResponse, probeResponse, tokenCountResponse, withoutVersion } from "./side_requests.ts";

export interface RecordingOptions {
  /** The backend, with its default model. */
  readonly endpoint: Endpoint;
  readonly apiKey: string | undefined;
  endpointFor(model: string): Promise<Endpoint>;
  readonly settings: ProviderSettings;
  readonly recorder: Recorder;
  readonly signal: AbortSignal;
}

export interface Recording {
  /** They point the program at the gateway, and give it a token in place of a key. */
  readonly variables: Readonly<Record<string, string>>;
  /** The spending limit that the calls have reached, if any. */
  limitReached(): string | undefined;
  close(): Promise<void>;
}

export function startRecording(options: RecordingOptions): Recording {
  const { endpoint, apiKey, recorder, settings, signal } = options;
  const masker = new EventMasker();
  const record = (event: TraceEvent): void => recorder.add(masker.mask(event));
  const token = `harnesslab-${crypto.randomUUID()}`;
  const keys = [token, ...apiKey ? [apiKey] : []];
  const masked = <T>(value: T): T => JSON.parse(withoutKeys(JSON.stringify(value), keys));
  const notice = (kind: string, detail: string): void => record({ type: "notice", kind, detail: masked(detail) });
  const models: Record<ModelId, Endpoint> = {};
  const spending = new SpendLimit(models, settings);
  const handler = endpoint.simulated ? agentMockHandler([], { seed: settings.seed, ruleLoss: 0 }) : undefined;
  const access = { apiKey, ...handler && { handler }, stallSeconds: settings.stall_timeout };

  const onFailedTry = (failed: FailedTry): void => record(failedCall(failed));
  const useModel = async (name: unknown): Promise<ModelId> => {
    const model = await options.endpointFor(String(name));
    requirePrice(model, settings);
    const id = idOf(model);
    if (!models[id]) record({ type: "models", models: priceListOf({ [id]: model }) });
    models[id] = model;
    return id;
  };
  const embed = async (fields: Fields, send: () => Promise<Response>): Promise<Response> => {
    const id = await useModel(fields.model);
    const charging = (call: Model): Model => spending.charging(call, { model: id, onFailedTry });
    return await passEmbeddings(fields, { id, signal, send, charging, onCall: record });
  };

  const gateway = new Gateway({
    keys,
    signal,
    async route({ fields }) {
      const id = await useModel(fields.model);
      const call: Model = async (request) => {
        const reply = await forwardingModel(models[id]!, access)(request);
        // The reply is paid for, so a model with no price is no reason to drop it.
        for (const { model } of reply.extraCalls ?? []) if (model) await useModel(model).catch(() => {});
        return reply;
      };
      return { id, call: spending.charging(call, { model: id, onFailedTry }) };
    },
    async other(request) {
      const { method, headers } = request;
      const { pathname, searchParams: query } = new URL(request.url);
      const path = withoutVersion(pathname);
      const ownAnswer = endpoint.simulated && await answerForMock(request, endpoint.model);
      if (ownAnswer) return ownAnswer;
      if (spending.reached) throw new RefusedRequest(spending.reached);
      const isAnthropic = headers.has("anthropic-version");
      const body = request.body ? await bodyOf(request) : undefined;
      const target = isAnthropic ? { api: "anthropic", path: `/v1${path}` } as const : { api: "chat", path } as const;
      const send = (): Promise<Response> =>
        sendRaw(endpoint, { ...access, ...target, query, method, headers, body, signal });
      const isEmbedding = method === "POST" && path === "/embeddings";
      if (method !== "GET" && !isEmbedding && !countingApi(request)) {
        notice("unmeasured", `${method} ${path}`);
      }
      const response = await (isEmbedding ? embed(jsonIn(new TextDecoder().decode(body)), send) : send());
      const relayed = response.body && bytesWithoutKey(response.body, apiKey);
      return new Response(relayed, { status: response.status, headers: relayedHeaders(response) });
    },
    onCall: (event) => record({ ...event, reply: masked(event.reply), at: Date.now() }),
    onFault: (error) => notice("refused", messageOf(error)),
  });
  const server = serveOnLoopback((request) => {
    const probe = probeResponse(request);
    if (probe) return probe;
    const hasToken = ["authorization", "x-api-key", "api-key"].some((name) =>
      request.headers.get(name)?.endsWith(token)
    );
    if (hasToken) return gateway.handle(request);
    const message = "The request lacks the token. Send $OPENAI_API_KEY or $ANTHROPIC_API_KEY as the key";
    notice("refused", message);
    return errorResponse(new RefusedRequest(message), { status: 401 });
  });
  return {
    variables: gatewayVariables(`${LOOPBACK_URL}:${server.port}`, token),
    limitReached: () => spending.reached,
    async close() {
      await gateway.settled();
      await server.close();
    },
  };
}

/** A real backend counts tokens and lists its models by itself. */
async function answerForMock(request: Request, model: string): Promise<Response | undefined> {
  const api = countingApi(request);
  return api ? tokenCountResponse(api, await requestTokens(api, request)) : modelsResponse(request, [model]);
}

function requirePrice(endpoint: Endpoint, { max_cost }: ProviderSettings): void {
  const fault = max_cost !== null && missingPrice([endpoint]);
  if (fault) throw new RefusedRequest(fault);
}
