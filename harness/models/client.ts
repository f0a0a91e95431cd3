import { type Model, type ModelRequest, type Reply, TurnStopped } from "../agent/seams.ts";
import { messageOf } from "../input/errors.ts";
import { brief, withoutKeys } from "../input/text.ts";
import { ProviderFault } from "./faults.ts";
import { Assembly, type ReasoningField, type WireChunk } from "./wire.ts";

export type Handler = (request: Request) => Response | Promise<Response>;

export interface ClientOptions {
  readonly protocol: keyof typeof PROTOCOLS;
  readonly baseUrl: string;
  readonly apiKey: string | undefined;
  readonly model: string;
  /** Added to each request's body. */
  readonly body: Readonly<Record<string, unknown>>;
  readonly reasoning: ReasoningField | undefined;
  readonly maxOutputField: string;
  readonly takesStop?: boolean;
  /** How long the server may send nothing of the reply. Keep-alives do not count. */
  readonly stallMs: number;
  /** Answers in place of the network. */
  readonly handler?: Handler;
}

/** All that differs between providers' APIs: it sends a request, and yields the reply as Chat Completions chunks. */
export type Protocol = (request: ModelRequest, signal: AbortSignal) => AsyncIterable<WireChunk>;

/** A protocol is loaded only when it is used. */
const PROTOCOLS = {
  openai: async (options: ClientOptions): Promise<Protocol> => (await import("./openai.ts")).openAiProtocol(options),
  anthropic: async (options: ClientOptions): Promise<Protocol> =>
    (await import("./anthropic.ts")).anthropicProtocol(options),
};

/** A model behind an HTTP endpoint. One call is one attempt: retries are the caller's. */
export function httpModel(options: ClientOptions): Model {
  const { apiKey } = options;
  let loading: Promise<Protocol> | undefined;
  return async (request) => {
    const protocol = await (loading ??= PROTOCOLS[options.protocol](options));
    try {
      return await complete(protocol, request, options);
    } catch (error) {
      request.signal.throwIfAborted();
      const fault = error instanceof TurnStopped
        ? error
        : new ProviderFault(`The stream broke: ${messageOf(error)}`, "retry");
      // Some servers quote the key that they reject.
      fault.message = brief(withoutKeys(fault.message, apiKey ? [apiKey] : []), 500);
      throw fault;
    }
  };
}

async function complete(protocol: Protocol, request: ModelRequest, options: ClientOptions): Promise<Reply> {
  const assembly = new Assembly(request);
  const started = performance.now();
  let firstToken: number | undefined;
  await watched(request.signal, options.stallMs, async (signal, progress) => {
    for await (const chunk of protocol(request, signal)) {
      if (!assembly.add(chunk)) continue;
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
async function watched(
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
  // An SDK can end an aborted stream as if it were complete.
  controller.signal.throwIfAborted();
}
