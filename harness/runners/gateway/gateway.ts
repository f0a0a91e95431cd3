/** Stands between another program and its model: it passes each request on unchanged, and records the call. */
import { Buffer } from "node:buffer";
import type { Message } from "../../agent/messages.ts";
import type { Model, Reply } from "../../agent/seams.ts";
import { estimateTokens } from "../../agent/tokens.ts";
import { messageOf } from "../../input/errors.ts";
import { isMapping } from "../../input/mappings.ts";
import type { ModelId } from "../../models/endpoint.ts";
import { API_PATHS, type ForwardedRequest, type RawRequest } from "../../models/forward.ts";
import { type Api, APIS, type Fields } from "../../models/protocols/protocol.ts";
import { type ReadRequest, readRequest } from "../../models/protocols/request_reader.ts";
import { withoutKeys } from "../../text/masking.ts";
import { type CallEvent, EXTERNAL } from "../../trajectory/events.ts";
import { itemHash } from "../../trajectory/hashes.ts";
import type { Hash, Item } from "../../trajectory/trajectory.ts";
import { errorResponse, RefusedRequest } from "./refusals.ts";
import { withoutVersion } from "./side_requests.ts";

export interface GatewayModel {
  readonly id: ModelId;
  /** Takes a `ForwardedRequest`. */
  readonly call: Model;
}

export interface AgentRequest extends ReadRequest {
  readonly raw: Omit<RawRequest, "onResponse">;
  readonly fields: Fields;
}

export interface GatewayOptions {
  /** The model that is to answer. Throws `RefusedRequest` for a request that may not pass. */
  route(request: AgentRequest): GatewayModel | Promise<GatewayModel>;
  /** Answers a request that is no model call. */
  other(request: Request): Response | Promise<Response>;
  onCall(event: CallEvent, request: AgentRequest): void;
  /** A request got no whole reply. */
  onFault(error: unknown): void;
  /** Masked in what is recorded. */
  readonly keys?: readonly string[];
  /** Stops the calls. One that is not streamed gets `graceMs` more: it is paid for either way, and its reply has the counts. */
  readonly signal: AbortSignal;
  readonly graceMs?: number;
}

/** Providers take about half of this. */
const MAX_REQUEST_BYTES = 64 * 1024 * 1024;

/** Docker gives a process 10 s to stop. */
const GRACE_MS = 5000;

/** The program hung up, or was ended, before it had sent the whole request. That is no fault. */
class UnfinishedRequest extends RefusedRequest {}

export class Gateway {
  readonly #running = new Set<Promise<unknown>>();
  /** Each request repeats the conversation, so one copy of each message is kept. */
  readonly #items = new Map<Hash, Item>();
  #lastInput: readonly Message[] = [];
  #programEnd = new AbortController();

  constructor(readonly options: GatewayOptions) {}

  async handle(http: Request): Promise<Response> {
    const api = http.method === "POST" ? apiAt(new URL(http.url).pathname) : undefined;
    const abandoned = AbortSignal.any([this.options.signal, this.#programEnd.signal]);
    try {
      if (!api) return await this.#track(this.options.other(http));
      const request = await this.#read(api, http).catch((error) => {
        throw error instanceof RefusedRequest
          ? error
          : new RefusedRequest(`The request cannot be read: ${messageOf(error)}`);
      });
      const model = await this.options.route(request);
      return abandoned.aborted ? errorResponse(abandoned.reason) : await this.#forward(request, model, abandoned);
    } catch (error) {
      if (!(error instanceof UnfinishedRequest)) this.options.onFault(error);
      await discardBody(http);
      return errorResponse(error);
    }
  }

  /** For when the program has ended. Drops its requests that have not been sent yet, and waits for the others. */
  async settled(): Promise<void> {
    this.#programEnd.abort();
    this.#programEnd = new AbortController();
    await Promise.allSettled(this.#running);
  }

  async #track(response: Response | Promise<Response>): Promise<Response> {
    const running = Promise.resolve(response);
    this.#running.add(running);
    return await running.finally(() => this.#running.delete(running));
  }

  async #read(api: Api, http: Request): Promise<AgentRequest> {
    const { headers } = http;
    const encoding = headers.get("content-encoding") ?? "identity";
    if (encoding !== "identity") {
      throw new RefusedRequest("The gateway takes no compressed request. Turn that off");
    }
    const body = await bodyOf(http);
    const fields = jsonIn(withoutKeys(new TextDecoder().decode(body), this.options.keys ?? []));
    const raw = { api, body, headers, query: new URL(http.url).searchParams, isStreamed: fields.stream === true };
    const { messages, tools } = readRequest(api, fields);
    // A message that was seen before has been counted and hashed. Comparing is much faster than either.
    const known = (message: Message, index: number): Message => {
      const earlier = this.#lastInput[index];
      return earlier && isSameMessage(message, earlier) ? earlier : message;
    };
    return { messages: messages.map(known), tools, fields, raw };
  }

  /** Gives the response as soon as it starts. The call goes on, also if the program hangs up, since it is paid for. */
  #forward(request: AgentRequest, { id, call }: GatewayModel, abandoned: AbortSignal): Promise<Response> {
    const { onCall, onFault, signal, graceMs = GRACE_MS } = this.options;
    const { messages, tools } = request;
    const isUnstreamed = !request.raw.isStreamed;
    const late = isUnstreamed ? abortingLater(signal, graceMs) : undefined;
    return new Promise((respond) => {
      let failure: Response | undefined;
      const onResponse = (response: Response): void => {
        if (response.ok) respond(endingQuietly(response));
        else failure = response;
      };
      const forwarded: ForwardedRequest = {
        purpose: "agent",
        messages,
        tools,
        signal: late?.signal ?? signal,
        abandoned,
        isUnstreamed,
        raw: { ...request.raw, onResponse },
      };
      const record = (reply: Reply): void => {
        const sent = { input: this.#once(messages), tools: this.#once(tools) };
        this.#lastInput = sent.input;
        const estimated = estimateTokens([...sent.tools, ...sent.input]);
        onCall({ type: "call", purpose: EXTERNAL, model: id, hash: "", estimated, reply, ...sent }, request);
      };
      const running = call(forwarded).then(record).catch((error) => {
        if (error !== abandoned.reason) onFault(error);
        respond(failure ?? errorResponse(error));
      }).finally(() => {
        late?.release();
        this.#running.delete(running);
      });
      this.#running.add(running);
    });
  }

  #once<T extends Item>(items: readonly T[]): T[] {
    return items.map((item) => {
      if (!this.#items.has(itemHash(item))) this.#items.set(itemHash(item), item);
      return this.#items.get(itemHash(item)) as T;
    });
  }
}

/** A signal that aborts `ms` after `source` does, until it is released. */
function abortingLater(source: AbortSignal, ms: number): { signal: AbortSignal; release(): void } {
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const start = (): void => void (timer = setTimeout(() => controller.abort(source.reason), ms));
  source.addEventListener("abort", start);
  return {
    signal: controller.signal,
    release() {
      clearTimeout(timer);
      source.removeEventListener("abort", start);
    },
  };
}

function isSameMessage(a: Message, b: Message): boolean {
  const withoutContent = (message: Message): string => JSON.stringify({ ...message, content: "" });
  return a.content === b.content && withoutContent(a) === withoutContent(b);
}

function apiAt(path: string): Api | undefined {
  return APIS.find((api) => withoutVersion(API_PATHS[api]) === withoutVersion(path));
}

export async function bodyOf({ body }: Request): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of body ?? []) {
      size += chunk.length;
      if (size > MAX_REQUEST_BYTES) break;
      chunks.push(chunk);
    }
  } catch {
    throw new UnfinishedRequest("The request broke off");
  }
  if (size > MAX_REQUEST_BYTES) throw new RefusedRequest("The request is larger than 64 MiB");
  return Buffer.concat(chunks);
}

/** Many clients read no response until they have sent all. An unread body also holds up the tunnel's other requests. */
export async function discardBody({ body, bodyUsed }: Request): Promise<void> {
  if (!bodyUsed) await body?.pipeTo(new WritableStream()).catch(() => {});
}

/** Our estimate of the prompt in a request. */
export async function requestTokens(api: Api, http: Request): Promise<number> {
  const { messages, tools } = readRequest(api, jsonIn(new TextDecoder().decode(await bodyOf(http))));
  return estimateTokens([...tools, ...messages]);
}

export function jsonIn(text: string): Fields {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // The parser's message quotes the text, and says no more than ours.
  }
  if (!isMapping(value)) throw new RefusedRequest("The request's body is not a JSON object");
  return value;
}

/** A stream that breaks just ends. The program sees that the reply is not whole, and the server prints nothing. */
function endingQuietly(response: Response): Response {
  const reader = response.body!.getReader();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { value } = await reader.read().catch(() => ({ value: undefined }));
      if (value) controller.enqueue(value);
      else controller.close();
    },
    cancel: () => void reader.cancel().catch(() => {}),
  });
  return new Response(body, response);
}
