/**
 * Sends requests through the providers' own packages. It takes the raw response from them, since their stream readers
 * cannot read what some servers send, such as plain JSON for a streamed request, or events with no name.
 */
import type Anthropic from "@anthropic-ai/sdk";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import type OpenAI from "openai";
import { VERSION } from "../version.ts";
import { unreachable } from "./connection_faults.ts";
import { ProviderFault, serverError } from "./faults.ts";
import type { Api, ApiRequest } from "./protocols/protocol.ts";

export type Handler = (request: Request) => Response | Promise<Response>;

export interface Server {
  readonly api: Api;
  readonly baseUrl: string;
  readonly apiKey: string | undefined;
  /** Answers in place of the network. */
  readonly handler?: Handler | undefined;
}

/** Gives a response with a good status, or throws `TurnStopped`. */
export type Send = (request: ApiRequest, signal: AbortSignal) => Promise<Response>;

/** Characters in one event. */
const MAX_EVENT = 32_000_000;
/** Characters in a reply that is not streamed. */
const MAX_PLAIN_BODY = 1_000_000;

export function sender(server: Server): Send {
  let openAi: Promise<OpenAI> | undefined;
  let anthropic: Promise<Anthropic> | undefined;
  const create: Send = async ({ api, body }, signal) => {
    if (api === "anthropic") {
      const client = await (anthropic ??= anthropicClient(server));
      return client.messages.create(body, { signal }).asResponse();
    }
    const client = await (openAi ??= openAiClient(server));
    if (api === "chat") return client.chat.completions.create(body, { signal }).asResponse();
    if (api === "responses") return client.responses.create(body, { signal }).asResponse();
    return client.embeddings.create(body, { signal }).asResponse();
  };
  return async (request, signal) => {
    try {
      return await create(request, signal);
    } catch (error) {
      const { APIError } = request.api === "anthropic" ? await anthropicPackage() : await openAiPackage();
      if (!(error instanceof APIError) || signal.aborted) throw error;
      if (error.status === undefined) throw unreachable(server.baseUrl, error);
      const text = error.message.replace(/^\d+ (status code )?/, "");
      throw serverError({ status: error.status, headers: error.headers, body: error.error ?? text });
    }
  };
}

// A package is loaded only when it is used, and once: Deno would read its files again for each episode that starts meanwhile.
let openAiImport: Promise<typeof import("openai")> | undefined;
let anthropicImport: Promise<typeof import("@anthropic-ai/sdk")> | undefined;
const openAiPackage = () => openAiImport ??= import("openai");
const anthropicPackage = () => anthropicImport ??= import("@anthropic-ai/sdk");

async function openAiClient(server: Server): Promise<OpenAI> {
  const { OpenAI } = await openAiPackage();
  return new OpenAI(clientOptions(server));
}

async function anthropicClient(server: Server): Promise<Anthropic> {
  const { Anthropic } = await anthropicPackage();
  const options = clientOptions(server);
  return new Anthropic({ ...options, baseURL: options.baseURL.replace(/\/v1$/, ""), openTelemetry: false });
}

type ClientOptions = Pick<OpenAI, "baseURL" | "maxRetries" | "timeout" | "logLevel"> & {
  readonly apiKey: string;
  readonly defaultQuery: Record<string, string>;
  readonly fetch: typeof fetch;
};

/** Retries and time limits are ours, so that each one is counted. */
function clientOptions(server: Server): ClientOptions {
  const url = new URL(server.baseUrl);
  return {
    baseURL: `${url.origin}${url.pathname}`.replace(/\/$/, ""),
    defaultQuery: Object.fromEntries(url.searchParams),
    apiKey: server.apiKey ?? "none",
    fetch: fetchWithOwnHeaders(server),
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: "off",
  };
}

/**
 * The packages add headers from the environment, such as OPENAI_CUSTOM_HEADERS, for any host, and no option turns that
 * off. So only our headers go. A redirect is not followed, since it would take the key along.
 */
function fetchWithOwnHeaders(server: Server): typeof fetch {
  const { api, handler } = server;
  const headers = {
    "content-type": "application/json",
    "user-agent": `harnesslab/${VERSION}`,
    ...api === "anthropic" && { "anthropic-version": "2023-06-01" },
    ...keyHeaders(server),
  };
  return async (url, init) => {
    const request: RequestInit = { ...init, headers, redirect: "manual" };
    return handler ? await handler(new Request(url, request)) : await fetch(url, request);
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
