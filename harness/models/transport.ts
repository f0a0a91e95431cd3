/** Sends a body that is already encoded through the provider's own package, and reads the events that come back. */
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { VERSION } from "../version.ts";
import { unreachable } from "./connection_faults.ts";
import { ProviderFault, serverError } from "./faults.ts";
import type { Api } from "./protocols/protocol.ts";

export type Handler = (request: Request) => Response | Promise<Response>;

export interface Server {
  readonly api: Api;
  readonly baseUrl: string;
  readonly apiKey: string | undefined;
  /** Answers in place of the network. */
  readonly handler?: Handler | undefined;
}

/** Gives a response with a good status, or throws `TurnStopped`. */
export type Post = (path: string, request: { body: string | Uint8Array; signal: AbortSignal }) => Promise<Response>;

/** What the two packages have in common. */
interface Sdk {
  readonly client: { post(path: string, options: object): { asResponse(): Promise<Response> } };
  readonly APIError: abstract new (...args: never[]) => Error & {
    readonly status: number | undefined;
    readonly headers: Headers | undefined;
    readonly error: unknown;
  };
}

/** Characters in one event. */
const MAX_EVENT = 32_000_000;
/** Characters in a reply that is not streamed. */
const MAX_PLAIN_BODY = 1_000_000;

const NO_HEADERS = new Headers();

export async function openTransport(server: Server): Promise<Post> {
  const { client, APIError } = await loadSdk(server);
  const headers = { "content-type": "application/json" };
  // The signal goes past the package to `fetch`: following it there takes a listener and a finalizer for each request.
  return async (path, { body, signal }) => {
    try {
      return await client.post(path, { body, headers, fetchOptions: { ownSignal: signal } }).asResponse();
    } catch (error) {
      if (!(error instanceof APIError) || signal.aborted) throw error;
      if (error.status === undefined) throw unreachable(server.baseUrl, error);
      const text = error.message.replace(/^\d+ (status code )?/, "");
      throw serverError({ status: error.status, headers: error.headers, body: error.error ?? text });
    }
  };
}

/** A package is loaded only when it is used. Retries and time limits are ours, so that each one is counted. */
async function loadSdk(server: Server): Promise<Sdk> {
  const url = new URL(server.baseUrl);
  const baseURL = `${url.origin}${url.pathname}`.replace(/\/$/, "");
  const options = {
    apiKey: server.apiKey ?? "none",
    defaultQuery: Object.fromEntries(url.searchParams),
    fetch: fetchFor(server),
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: "off",
  } as const;
  if (server.api === "anthropic") {
    const { Anthropic } = await import("@anthropic-ai/sdk");
    const client = new Anthropic({ ...options, baseURL: baseURL.replace(/\/v1$/, ""), authToken: null });
    return { client, APIError: Anthropic.APIError };
  }
  const { OpenAI } = await import("openai");
  // Its headers are never sent, so it need not build them.
  const client = new OpenAI({ ...options, baseURL });
  Object.assign(client, { buildHeaders: () => NO_HEADERS, authHeaders: () => undefined });
  return { client, APIError: OpenAI.APIError };
}

/** The packages add headers from the environment (OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS) for any host. Only ours go. */
function fetchFor(server: Server): typeof fetch {
  const { api, handler } = server;
  const headers = {
    "content-type": "application/json",
    "user-agent": `harnesslab/${VERSION}`,
    ...api === "anthropic" && { "anthropic-version": "2023-06-01" },
    ...keyHeaders(server),
  };
  return async (url, init) => {
    const { body, ownSignal: signal } = init as { body: BodyInit; ownSignal: AbortSignal };
    const request = { method: "POST", headers, body };
    return handler ? await handler(new Request(url, request)) : await fetch(url, { ...request, signal });
  };
}

export function keyHeaders({ api, baseUrl, apiKey = "none" }: Server): Record<string, string> {
  const isAzure = new URL(baseUrl).searchParams.has("api-version");
  // Other servers that speak Anthropic's protocol may read only the bearer token.
  const takesBearer = api !== "anthropic" || !apiKey.startsWith("sk-ant-");
  return {
    ...api === "anthropic" && { "x-api-key": apiKey },
    ...takesBearer && { authorization: `Bearer ${apiKey}` },
    ...isAzure && { "api-key": apiKey },
  };
}

/** Gives `onEvent` the JSON of each server-sent event. A server that answers with plain JSON has sent one event. */
export async function readEvents(response: Response, onEvent: (event: unknown) => void): Promise<void> {
  const events: EventSourceMessage[] = [];
  const parser = createParser({
    maxBufferSize: MAX_EVENT,
    onEvent: (event) => events.push(event),
    onError({ type }) {
      if (type === "max-buffer-size-exceeded") throw new ProviderFault("The server sent an event with no end", "retry");
    },
  });
  const decoder = new TextDecoder();
  const reader = response.body?.getReader();
  let plainBody: string | undefined = "";
  try {
    for (let ended = !reader; !ended;) {
      const { done, value } = await reader!.read();
      ended = done;
      // Some servers leave out the blank line after their last event.
      const text = done ? "\n\n" : decoder.decode(value, { stream: true });
      parser.feed(text);
      if (plainBody !== undefined) {
        plainBody = events.length > 0 || plainBody.length > MAX_PLAIN_BODY ? undefined : plainBody + text;
      }
      for (const { event, data } of events.splice(0)) {
        if (data === "[DONE]") return;
        if (event === "error") throw serverError({ body: data, headers: response.headers });
        if (data.trim()) onEvent(JSON.parse(data) ?? {});
      }
    }
    if (plainBody?.trimStart().startsWith("{")) onEvent(JSON.parse(plainBody));
  } finally {
    reader?.cancel().catch(() => {});
  }
}
