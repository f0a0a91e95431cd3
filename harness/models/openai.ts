import OpenAI from "openai";
import type { ClientOptions, Protocol } from "./client.ts";
import { embedder } from "./embeddings.ts";
import { toolToWire, toWire, type WireChunk } from "./wire.ts";

/** Chat Completions, which most providers and servers speak. */
export function openAiProtocol(options: ClientOptions): Protocol {
  const { handler } = options;
  const client = new OpenAI({
    baseURL: options.baseUrl,
    // Left undefined, these would be read from OPENAI_* variables and sent to whichever host this is.
    apiKey: options.apiKey ?? "none",
    organization: null,
    project: null,
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: "off",
    ...(handler ? { fetch: async (url, init) => await handler(new Request(url, init)) } : {}),
  });
  // A server that sends reasoning may insist on the field in every reply, even one whose reasoning was cleared.
  let always = options.reasoning?.always ?? false;
  // Each request repeats the last, so encoding it all anew would be most of an episode's work.
  let encoded = new WeakMap<object, string>();
  const likeness = embedder(client);
  return {
    errors: OpenAI,
    async *stream({ messages, tools, maxOutput, stop, embedding }, signal) {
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
      const list = <T extends object>(items: readonly T[], wire: (item: T) => unknown): string =>
        items.map((item) => encoded.get(item) ?? encoded.set(item, JSON.stringify(wire(item))).get(item)).join();
      const body = `{"messages":[${list(messages, (message) => toWire(message, reasoning))}],` +
        `${tools.length > 0 ? `"tools":[${list(tools, toolToWire)}],` : ""}${JSON.stringify(rest).slice(1)}`;
      const headers = { "content-type": "application/json" };
      yield* await client.post<AsyncIterable<WireChunk>>("/chat/completions", { body, headers, stream: true, signal });
    },
  };
}
