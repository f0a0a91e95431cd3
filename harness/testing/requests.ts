import type { Message } from "../agent/messages.ts";
import type { ModelRequest, Reply, TurnStopped } from "../agent/seams.ts";
import type { ModelOptions } from "../models/backends.ts";
import { connect } from "../models/connect.ts";
import { endpointOf } from "../models/endpoint.ts";
import type { Api } from "../models/protocols/protocol.ts";
import { retrying } from "../models/retry.ts";
import type { Handler } from "../models/transport.ts";
import { asAnthropic } from "./anthropic.ts";
import { asOpenAi } from "./openai.ts";
import { type StandIn, standIn } from "./stand_in.ts";

export const HELLO: readonly Message[] = [{ role: "user", content: "Hello" }];

/** Makes a Chat Completions handler speak each protocol. */
export const SPEAKING: Readonly<Record<Api, (handler: Handler) => Handler>> = {
  chat: (handler) => handler,
  responses: asOpenAi,
  anthropic: asAnthropic,
};

interface Asking extends Partial<ModelRequest> {
  readonly backend?: string;
  readonly model?: string;
  readonly options?: ModelOptions;
  /** After the server's address. */
  readonly path?: string;
  readonly stallSeconds?: number;
  readonly attempts?: number;
}

/** One request to a loopback server that answers with `respond`. */
export async function ask(
  respond: Handler,
  { backend = "custom", model = "m", options = {}, path = "", stallSeconds, attempts = 1, ...request }: Asking = {},
): Promise<{ reply?: Reply; error?: TurnStopped; retries: string[]; sent: StandIn["requests"] }> {
  await using server = standIn(respond);
  const endpoint = endpointOf({ backend, model, base_url: server.url + path }, () => undefined);
  const retries: string[] = [];
  const once = connect(endpoint, options, { apiKey: "sk-planted-key", stallSeconds });
  const call = retrying(once, { max_attempts: attempts, retry_delay: 0 }, (cause) => retries.push(cause));
  const { signal } = new AbortController();
  const result = await call({ purpose: "agent", messages: HELLO, tools: [], signal, ...request })
    .then((reply) => ({ reply }), (error) => ({ error }));
  return { ...result, retries, sent: server.requests };
}
