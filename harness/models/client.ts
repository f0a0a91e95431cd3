import { type Model, type ModelRequest, type Reply, TurnStopped } from "../agent/seams.ts";
import { BYTES_PER_TOKEN } from "../agent/tokens.ts";
import { messageOf } from "../input/errors.ts";
import { errorWithoutKeys } from "../text/masking.ts";
import { brief } from "../text/shorten.ts";
import { ProviderFault } from "./faults.ts";
import { PROTOCOLS } from "./protocols/mod.ts";
import type { Decoder, ProtocolOptions } from "./protocols/protocol.ts";
import { ReplyBuilder } from "./protocols/reply_builder.ts";
import { similarityModel } from "./similarity.ts";
import { readEvents, sender, type Server } from "./transport.ts";
import { type TimeLimits, withTimeLimits } from "./watchdog.ts";

export interface ReplyLimits extends TimeLimits {
  /** A reply that is longer is stopped. */
  readonly maxCharacters: number;
}

export interface ClientOptions extends Server, ProtocolOptions, ReplyLimits {}

/** A model behind an HTTP endpoint. One call is one attempt: retries are the caller's. */
export function httpModel(options: ClientOptions): Model {
  const { apiKey } = options;
  const protocol = PROTOCOLS[options.api](options);
  const send = sender(options);
  const similarity = similarityModel(send, options);
  return async (request) => {
    try {
      if (request.embedding) return await similarity(request);
      return await complete(request, {
        send: (signal) => send(protocol.request(request), signal),
        decoder: (reply) => protocol.decoder(request, reply),
        limits: options,
      });
    } catch (error) {
      request.signal.throwIfAborted();
      throw faultFrom(error, apiKey);
    }
  };
}

export function faultFrom(error: unknown, apiKey: string | undefined): TurnStopped {
  const fault = error instanceof TurnStopped
    ? error
    : new ProviderFault(`The stream broke: ${messageOf(error)}`, "retry");
  // Some servers quote the key that they reject.
  fault.message = brief(errorWithoutKeys(fault.message, apiKey ? [apiKey] : []), 500);
  return fault;
}

/** How one request is sent, and how its reply is read. */
interface Exchange {
  /** Gives a response with a good status, or throws `TurnStopped`. */
  send(signal: AbortSignal): Promise<Response>;
  decoder(reply: ReplyBuilder): Decoder;
  readonly limits: ReplyLimits;
}

/** Sends one request, and reads its reply within the limits. */
export async function complete(request: ModelRequest, exchange: Exchange): Promise<Reply> {
  const { limits } = exchange;
  const reply = new ReplyBuilder(request);
  const decoder = exchange.decoder(reply);
  const report = (): void =>
    request.onProgress?.({ usage: reply.usage, outputTokens: Math.ceil(reply.characters / BYTES_PER_TOKEN) });
  const started = performance.now();
  let firstToken: number | undefined;
  let isAccepted = false;
  let isRejected = false;
  const onEvent = (event: unknown): void => {
    decoder.read(event);
    if (reply.characters === 0) return;
    firstToken ??= performance.now();
    report();
    if (reply.characters > limits.maxCharacters) {
      throw new TurnStopped("format_error", `The reply did not end within ${limits.maxCharacters} characters`);
    }
  };

  try {
    await withTimeLimits({ ...limits, signal: request.signal, reply }, async (signal) => {
      const response = await exchange.send(signal);
      isAccepted = true;
      await readEvents(response, onEvent).catch((error) => {
        isRejected = error instanceof TurnStopped && !signal.aborted && reply.characters === 0 && !reply.usage.prompt;
        throw error;
      });
    });
  } finally {
    // A request that the server took may be billed however it ends. One that it rejected at once is free.
    if (isAccepted && !isRejected) report();
  }
  decoder.finish();
  requireUsableEnd(reply);

  const since = (time: number): number => Math.round((time - started) * 10) / 10;
  const now = performance.now();
  return {
    message: reply.message(),
    cutOff: reply.end !== "done",
    ...reply.end === "refused" && { refused: true },
    usage: reply.usage,
    ...reply.extraCalls.length > 0 && { extraCalls: reply.extraCalls },
    servedBy: reply.servedBy,
    firstTokenMs: since(firstToken ?? now),
    totalMs: since(now),
  };
}

function requireUsableEnd({ end, endReason }: ReplyBuilder): void {
  if (!end) throw new ProviderFault("The stream ended before the reply did", "retry");
  if (end === "interrupted") throw new ProviderFault(`The server interrupted the reply (${endReason})`, "retry");
  if (end === "overflow") {
    throw new TurnStopped("overflow", `The context window had no room for the reply (${endReason})`);
  }
}
