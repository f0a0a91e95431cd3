import OpenAI from "openai";
import { type Model, type ModelRequest, type Reply, TurnStopped } from "../agent/seams.ts";
import { messageOf } from "../input/errors.ts";
import { brief } from "../input/text.ts";
import { faultOf, ProviderFault } from "./faults.ts";
import { Assembly, type ReasoningField, toolToWire, toWire, type WireChunk } from "./wire.ts";

export type Handler = (request: Request) => Response | Promise<Response>;

export interface ClientOptions {
  readonly baseUrl: string;
  readonly apiKey: string | undefined;
  readonly model: string;
  /** Added to each request's body. */
  readonly body: Readonly<Record<string, unknown>>;
  readonly reasoning: ReasoningField | undefined;
  readonly maxOutputField: string;
  /** How long the server may send nothing of the reply. Keep-alives do not count. */
  readonly stallMs: number;
  /** Answers in place of the network. */
  readonly handler?: Handler;
}

/** A model behind an OpenAI-compatible endpoint. One call is one attempt: retries are the caller's. */
export function openAiModel(options: ClientOptions): Model {
  const { apiKey, handler } = options;
  const client = new OpenAI({
    baseURL: options.baseUrl,
    // Left undefined, these would be read from OPENAI_* variables and sent to whichever host this is.
    apiKey: apiKey ?? "none",
    organization: null,
    project: null,
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: "off",
    ...(handler ? { fetch: async (url, init) => await handler(new Request(url, init)) } : {}),
  });
  // A server that sends reasoning may insist on the field in every reply, even one whose reasoning was cleared.
  let always = options.reasoning?.always ?? false;
  return async (request) => {
    try {
      always ||= request.messages.some((message) => message.role === "assistant" && message.reasoning !== "");
      return await complete(client, request, {
        ...options,
        reasoning: options.reasoning && { ...options.reasoning, always },
      });
    } catch (error) {
      request.signal.throwIfAborted();
      const fault = classify(error, options.baseUrl);
      // Some servers quote the key that they reject.
      if (apiKey && apiKey.length >= 6) fault.message = fault.message.replaceAll(apiKey, "[key]");
      fault.message = brief(fault.message, 500);
      throw fault;
    }
  };
}

async function complete(client: OpenAI, request: ModelRequest, options: ClientOptions): Promise<Reply> {
  const body = {
    model: options.model,
    messages: request.messages.map((message) => toWire(message, options.reasoning)),
    ...(request.tools.length > 0 ? { tools: request.tools.map(toolToWire) } : {}),
    stream: true,
    stream_options: { include_usage: true },
    ...options.body,
    ...(request.maxOutput ? { [options.maxOutputField]: request.maxOutput } : {}),
  } as unknown as OpenAI.ChatCompletionCreateParamsStreaming;

  const assembly = new Assembly(request);
  const started = performance.now();
  let firstToken: number | undefined;
  await watched(request.signal, options.stallMs, async (signal, progress) => {
    for await (const chunk of await client.chat.completions.create(body, { signal })) {
      if (!assembly.add(chunk as WireChunk)) continue;
      firstToken ??= performance.now();
      progress();
    }
  });

  const { finish, message, usage, servedBy } = assembly;
  if (!finish) throw new ProviderFault("The stream ended before the reply did", "retry");
  if (["insufficient_system_resource", "aborted", "abort", "error"].includes(finish)) {
    throw new ProviderFault(`The server interrupted the reply (${finish})`, "retry");
  }
  const since = (time: number): number => Math.round((time - started) * 10) / 10;
  const now = performance.now();
  const cutOff = finish === "length" || finish === "content_filter";
  return { message, cutOff, usage, servedBy, firstTokenMs: since(firstToken ?? now), totalMs: since(now) };
}

/** Runs `work`, and aborts it when `outer` aborts or when it reports no progress for `stallMs`. */
export async function watched(
  outer: AbortSignal,
  stallMs: number,
  work: (signal: AbortSignal, progress: () => void) => Promise<void>,
): Promise<void> {
  outer.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort(outer.reason);
  let last = performance.now();
  const timer = setInterval(() => {
    if (performance.now() - last < stallMs) return;
    controller.abort(new ProviderFault(`The server sent nothing for ${stallMs / 1000} s`, "retry"));
  }, Math.min(1000, stallMs / 2));
  outer.addEventListener("abort", abort);
  try {
    await work(controller.signal, () => last = performance.now());
  } catch (error) {
    if (!controller.signal.aborted) throw error;
  } finally {
    clearInterval(timer);
    outer.removeEventListener("abort", abort);
  }
  // The SDK ends an aborted stream as if it were complete.
  controller.signal.throwIfAborted();
}

function classify(error: unknown, baseUrl: string): TurnStopped {
  if (error instanceof TurnStopped) return error;
  if (error instanceof OpenAI.APIConnectionError) {
    return new ProviderFault(`Cannot reach ${new URL(baseUrl).origin}. Is the server running?`, "reconnect");
  }
  if (!(error instanceof OpenAI.APIError)) return new ProviderFault(`The stream broke: ${messageOf(error)}`, "retry");
  const code = typeof error.code === "string" && error.code !== "invalid_request_error" ? ` (${error.code})` : "";
  // Gateways that have already answered 200 put the status in the error's code.
  const status = error.status ?? (typeof error.code === "number" ? error.code : undefined);
  return faultOf(status, error.message + code, error.headers);
}
