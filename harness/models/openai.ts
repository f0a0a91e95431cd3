/** Chat Completions, which most providers and servers speak. It uses `fetch`, since the SDK doubles the cost of a request. */
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { isMapping } from "../input/schema.ts";
import { VERSION } from "../version.ts";
import type { ClientOptions, Protocol } from "./client.ts";
import { embedder } from "./embeddings.ts";
import { unreachable } from "./connection_faults.ts";
import { refused } from "./faults.ts";
import { toolToWire, toWire, type WireChunk } from "./wire.ts";

export function openAiProtocol(options: ClientOptions): Protocol {
  const { baseUrl, apiKey = "none", handler } = options;
  const headers = {
    authorization: `Bearer ${apiKey}`,
    "content-type": "application/json",
    "user-agent": `harnesslab/${VERSION}`,
  };
  const post = async (path: string, { body, signal }: { body: string; signal: AbortSignal }): Promise<Response> => {
    const init = { method: "POST", headers, body, signal };
    const response = handler
      ? await handler(new Request(baseUrl + path, init))
      : await fetch(baseUrl + path, init).catch((error) => Promise.reject(unreachable(baseUrl, error)));
    if (response.ok) return response;
    throw refusal(await response.text().catch(() => ""), response);
  };
  const likeness = embedder(async (body, signal) =>
    (await post("/embeddings", { body: JSON.stringify(body), signal })).json()
  );

  // A server that sends reasoning may insist on the field in every reply, even one whose reasoning was cleared.
  let always = options.reasoning?.always ?? false;
  // Each request repeats the last, so encoding it all anew would be most of an episode's work.
  let encoded = new WeakMap<object, string>();
  const list = <T extends object>(items: readonly T[], wire: (item: T) => unknown): string =>
    items.map((item) => encoded.get(item) ?? encoded.set(item, JSON.stringify(wire(item))).get(item)).join();

  return async function* ({ messages, tools, maxOutput, stop, embedding }, signal) {
    if (embedding) return yield await likeness(messages.map(({ content }) => content), { model: embedding, signal });
    if (!always && messages.some((message) => message.role === "assistant" && message.reasoning !== "")) {
      [always, encoded] = [true, new WeakMap()];
    }
    const reasoning = options.reasoning && { ...options.reasoning, always };
    const rest = {
      model: options.model,
      stream: true,
      stream_options: { include_usage: true },
      ...(stop && options.takesStop ? { stop } : {}),
      ...options.body,
      ...(maxOutput ? { [options.maxOutputField]: maxOutput } : {}),
    };
    const body = `{"messages":[${list(messages, (message) => toWire(message, reasoning))}],` +
      `${tools.length > 0 ? `"tools":[${list(tools, toolToWire)}],` : ""}${JSON.stringify(rest).slice(1)}`;
    yield* chunksOf(await post("/chat/completions", { body, signal }));
  };
}

async function* chunksOf(response: Response): AsyncGenerator<WireChunk> {
  const events: EventSourceMessage[] = [];
  const [parser, decoder] = [createParser({ onEvent: (event) => events.push(event) }), new TextDecoder()];
  const reader = response.body?.getReader();
  try {
    for (let ended = !reader; !ended;) {
      const { done, value } = await reader!.read();
      ended = done;
      // Some servers leave out the blank line after their last event.
      parser.feed(done ? "\n\n" : decoder.decode(value, { stream: true }));
      for (const { event, data } of events.splice(0)) {
        if (data === "[DONE]") return;
        const chunk = JSON.parse(data);
        if (event === "error" || chunk?.error) throw refusal(data, { headers: response.headers });
        yield chunk;
      }
    }
  } finally {
    reader?.cancel().catch(() => {});
  }
}

/** `body` is `{error: {message, code}}` from most servers, `{message}` from some, and a page from a proxy. */
function refusal(body: string, { status, headers }: { status?: number; headers: Headers }): Error {
  let error: unknown = body;
  try {
    const value = JSON.parse(body);
    error = value?.error ?? value;
  } catch {
    // It stands as text.
  }
  const { message = error, code } = isMapping(error) ? error : {} as Record<string, unknown>;
  const text = typeof message === "string" ? message || "(no body)" : JSON.stringify(message);
  return refused({ status, headers, code, message: status ? `${status} ${text}` : text });
}
