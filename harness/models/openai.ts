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
  const likeness = embedder(client);
  return {
    errors: OpenAI,
    async *stream({ messages, tools, maxOutput, stop, embedding }, signal) {
      if (embedding) return yield await likeness(messages.map(({ content }) => content), { model: embedding, signal });
      always ||= messages.some((message) => message.role === "assistant" && message.reasoning !== "");
      const reasoning = options.reasoning && { ...options.reasoning, always };
      const body = {
        model: options.model,
        messages: messages.map((message) => toWire(message, reasoning)),
        ...(tools.length > 0 ? { tools: tools.map(toolToWire) } : {}),
        stream: true,
        stream_options: { include_usage: true },
        ...(stop && options.takesStop ? { stop } : {}),
        ...options.body,
        ...(maxOutput ? { [options.maxOutputField]: maxOutput } : {}),
      } as unknown as OpenAI.ChatCompletionCreateParamsStreaming;
      yield* await client.chat.completions.create(body, { signal }) as AsyncIterable<WireChunk>;
    },
  };
}
