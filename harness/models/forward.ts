/** A model that passes another program's request on, byte for byte, and reads a copy of the reply. */
import { Buffer } from "node:buffer";
import type { Model, ModelRequest } from "../agent/seams.ts";
import { withoutKeys } from "../text/masking.ts";
import { complete, faultFrom } from "./client.ts";
import { baseUrlFor, type ClientAccess, replyLimitsOf } from "./connect.ts";
import { unreachable } from "./connection_faults.ts";
import { backendOf, type Endpoint } from "./endpoint.ts";
import { ProviderFault, serverError, withOverflowBySize } from "./faults.ts";
import { AnthropicDecoder } from "./protocols/anthropic_decoder.ts";
import { ChatDecoder } from "./protocols/chat_decoder.ts";
import type { Api, Decoder } from "./protocols/protocol.ts";
import type { ReplyBuilder } from "./protocols/reply_builder.ts";
import { ResponsesDecoder } from "./protocols/responses_decoder.ts";
import { keyHeaders } from "./transport.ts";

export interface RawRequest {
  readonly api: Api;
  readonly body: Uint8Array;
  readonly headers: Headers;
  readonly query: URLSearchParams;
  readonly isStreamed: boolean;
  /** Is given each response, with its body unread and with no key in it. Only the last one is a success. */
  onResponse(response: Response): void;
}

export interface ForwardedRequest extends ModelRequest {
  readonly raw: RawRequest;
}

/** After the base URL. */
export const API_PATHS: Readonly<Record<Api, string>> = {
  chat: "/chat/completions",
  responses: "/responses",
  anthropic: "/v1/messages",
};

/** They belong to one connection, or choose an account. */
const UNSENT_HEADERS =
  /^(host|connection|keep-alive|content-length|transfer-encoding|accept-encoding|expect|upgrade|te|cookie|authorization|proxy-.*|x-api-key|api-key|openai-(organization|project))$/;
const RELAYED_HEADERS = /^(content-type|retry-after.*|x-should-retry|(x-)?request-id|x-codex-turn-state)$/;

/** A shorter key is a placeholder such as "ollama", which a model may well write. */
const MIN_SECRET_LENGTH = 12;

const DECODERS: Readonly<Record<Api, (reply: ReplyBuilder) => Decoder>> = {
  chat: (reply) => new ChatDecoder(reply, { reasoningField: undefined, hasOutputLimit: true }),
  responses: (reply) => new ResponsesDecoder(reply),
  anthropic: (reply) => new AnthropicDecoder(reply, () => undefined),
};

/** The reply broke off after the program had been given a part of it, so only the program can try again. */
export class BrokenReply extends ProviderFault {
  constructor(message: string) {
    super(message, "give_up");
  }
}

/** It takes only a `ForwardedRequest`. One call is one try. */
export function forwardingModel(endpoint: Endpoint, access: ClientAccess): Model {
  const limits = replyLimitsOf({}, access);
  return withOverflowBySize(async (request) => {
    const { raw } = request as ForwardedRequest;
    let isRelayed = false;
    const send = async (signal: AbortSignal): Promise<Response> => {
      const path = API_PATHS[raw.api];
      const response = await sendRaw(endpoint, { ...access, ...raw, path, method: "POST", signal });
      const { status, headers, body } = response;
      if (!response.ok || !body) {
        const text = withoutKeys(await response.text(), access.apiKey ? [access.apiKey] : []);
        raw.onResponse(new Response(text, { status: status < 400 ? 502 : status, headers: relayedHeaders(response) }));
        throw serverError({ status, headers, body: text });
      }
      const [relayed, copy] = bytesWithoutKey(body, access.apiKey).tee();
      isRelayed = true;
      raw.onResponse(new Response(relayed, { status, headers: relayedHeaders(response) }));
      return new Response(copy, { headers });
    };
    // A reply that is not streamed shows no progress until it is whole.
    const stallMs = raw.isStreamed ? limits.stallMs : limits.totalMs;
    const exchange = { send, decoder: DECODERS[raw.api], limits: { ...limits, stallMs } };
    try {
      const { message: { opaque: _, ...message }, ...reply } = await complete(request, exchange);
      return { ...reply, message };
    } catch (error) {
      request.signal.throwIfAborted();
      const fault = faultFrom(error, access.apiKey);
      throw isRelayed && fault instanceof ProviderFault && fault.remedy === "retry"
        ? new BrokenReply(fault.message)
        : fault;
    }
  });
}

/**
 * A server can quote the key in an error that follows its 200. Only what may be the start of the key waits for the next
 * chunk, so a whole event never does. Latin-1 leaves every other byte as it is.
 */
export function bytesWithoutKey(body: ReadableStream<Uint8Array>, key = ""): ReadableStream<Uint8Array> {
  if (key.length < MIN_SECRET_LENGTH) return body;
  let held = "";
  const masking = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      const text = withoutKeys(held + Buffer.from(chunk).toString("latin1"), [key]);
      let end = Math.max(0, text.length - key.length);
      while (!key.startsWith(text.slice(end))) end++;
      held = text.slice(end);
      if (end > 0) output.enqueue(Buffer.from(text.slice(0, end), "latin1"));
    },
    flush(output) {
      if (held) output.enqueue(Buffer.from(held, "latin1"));
    },
  });
  return body.pipeThrough(masking);
}

export interface RawCall extends ClientAccess, Pick<RawRequest, "api" | "headers"> {
  readonly method: string;
  /** After the base URL. */
  readonly path: string;
  /** Added to the base URL's own. */
  readonly query?: URLSearchParams;
  readonly body?: Uint8Array | undefined;
  readonly signal: AbortSignal;
}

/** Sends a request with the endpoint's key in place of its own. A redirect is not followed, since it would take the key along. */
export async function sendRaw(endpoint: Endpoint, call: RawCall): Promise<Response> {
  const { api, method, path, body, apiKey, handler, signal } = call;
  const baseUrl = baseUrlFor(api, endpoint);
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(api === "anthropic" ? /(\/v1)?\/?$/ : /\/$/, "") + path;
  for (const [name, value] of call.query ?? []) url.searchParams.append(name, value);
  const kept = [...call.headers].filter(([name]) => !UNSENT_HEADERS.test(name));
  const headers = { ...Object.fromEntries(kept), ...keyHeaders({ api, baseUrl, apiKey }) };
  const init = { method, headers, ...body && { body: body as BodyInit } };
  if (handler) return await handler(new Request(url, init));
  return await fetch(url, { ...init, redirect: "manual", signal }).catch((error) => {
    signal.throwIfAborted();
    throw unreachable(baseUrl, error);
  });
}

export function relayedHeaders({ headers }: Response): Headers {
  return new Headers([...headers].filter(([name]) => RELAYED_HEADERS.test(name)));
}

/** Whether the server has this protocol. Where the backend's row does not say, an empty request finds out, for free. */
export async function speaks(
  api: Api,
  endpoint: Endpoint,
  access: ClientAccess & { signal: AbortSignal },
): Promise<boolean> {
  const { apis, simulated, baseUrl } = backendOf(endpoint);
  const isKnown = endpoint.base_url === baseUrl && apis?.includes(api);
  if (simulated || isKnown || api === "chat") return true;
  const headers = new Headers({ "content-type": "application/json" });
  const body = new TextEncoder().encode("{}");
  const response = await sendRaw(endpoint, { ...access, api, method: "POST", path: API_PATHS[api], headers, body });
  await response.body?.cancel();
  return ![404, 405, 501].includes(response.status);
}
