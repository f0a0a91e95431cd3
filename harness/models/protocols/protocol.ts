/** A protocol turns our request into a provider's body, and the provider's events into our reply. It does no I/O. */
import type Anthropic from "@anthropic-ai/sdk";
import type OpenAI from "openai";
import type { Message } from "../../agent/messages.ts";
import type { ModelRequest } from "../../agent/seams.ts";
import type { ReplyBuilder } from "./reply_builder.ts";

export const APIS = ["chat", "responses", "anthropic"] as const;
export type Api = typeof APIS[number];

export type Fields = Readonly<Record<string, unknown>>;
export type Prompt = Pick<ModelRequest, "messages" | "tools" | "maxOutput" | "stop">;

/** A request's body, and the API that takes it. */
export type ApiRequest =
  | { readonly api: "chat"; readonly body: OpenAI.ChatCompletionCreateParamsStreaming }
  | { readonly api: "responses"; readonly body: OpenAI.Responses.ResponseCreateParamsStreaming }
  | { readonly api: "embeddings"; readonly body: OpenAI.EmbeddingCreateParams }
  | { readonly api: "anthropic"; readonly body: Anthropic.MessageCreateParamsStreaming };

/** How a server wants earlier reasoning back: under which field, and whether even when there was none. */
export interface ReasoningField {
  readonly name: "reasoning_content" | "reasoning";
  readonly always?: boolean;
}

/** What one model on one backend needs in its requests. */
export interface ProtocolOptions {
  readonly model: string;
  /** Added to each request's body. */
  readonly body: Fields;
  readonly maxOutputField: string;
  readonly reasoning: ReasoningField | undefined;
  readonly takesStop: boolean;
  readonly takesCacheKey: boolean;
  /** Claude caches only up to marked blocks, and binds its thinking to all that came before. */
  readonly isClaude: boolean;
  /** What marks a block for the cache, where the server takes such marks. */
  readonly cacheControl: Anthropic.CacheControlEphemeral | undefined;
}

export interface Decoder {
  /** Takes the JSON of one server-sent event. Throws `TurnStopped` for an error that the server sent. */
  read(event: unknown): void;
  /** Called once, after the last event. */
  finish(): void;
}

export interface Protocol {
  request(prompt: Prompt): ApiRequest;
  decoder(prompt: Prompt, reply: ReplyBuilder): Decoder;
}

/** The first line of a conversation. In an experiment it is the nonce, which all requests that share a cache have. */
export function firstLine(messages: readonly Message[]): string {
  return (messages[0]?.content ?? "").slice(0, 200).split("\n")[0]!;
}
