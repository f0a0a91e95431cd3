/** A protocol turns our request into a provider's body, and the provider's events into our reply. It does no I/O. */
import type { Message } from "../../agent/messages.ts";
import type { ModelRequest } from "../../agent/seams.ts";
import { joinBytes } from "./body_pool.ts";
import type { ReplyBuilder } from "./reply_builder.ts";

export const APIS = ["chat", "responses", "anthropic"] as const;
export type Api = typeof APIS[number];

export type Fields = Readonly<Record<string, unknown>>;
export type Prompt = Pick<ModelRequest, "messages" | "tools" | "maxOutput" | "stop">;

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
  readonly cacheControl: Fields | undefined;
}

export interface Decoder {
  /** Takes the JSON of one server-sent event. Throws `TurnStopped` for an error that the server sent. */
  read(event: unknown): void;
  /** Called once, after the last event. */
  finish(): void;
}

export interface Protocol {
  /** After the base URL. */
  readonly path: string;
  encode(prompt: Prompt): Uint8Array;
  decoder(prompt: Prompt, reply: ReplyBuilder): Decoder;
}

/** Each request repeats the last, so encoding it all anew would be most of an episode's work. */
export function memoized<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const values = new WeakMap<K, V>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key)!;
  };
}

const ENCODER = new TextEncoder();
const COMMA = ENCODER.encode(",");

export function jsonBytes(value: unknown): Uint8Array {
  return ENCODER.encode(JSON.stringify(value));
}

/** A JSON object of `fields`, and of lists whose items are JSON already. An empty list is left out. */
export function jsonWithLists(lists: Readonly<Record<string, readonly Uint8Array[]>>, fields: Fields): Uint8Array {
  const parts: Uint8Array[] = [ENCODER.encode("{")];
  for (const [name, items] of Object.entries(lists)) {
    if (items.length === 0) continue;
    parts.push(ENCODER.encode(`"${name}":[`));
    for (const item of items) parts.push(item, COMMA);
    parts[parts.length - 1] = ENCODER.encode("],");
  }
  parts.push(jsonBytes(fields).subarray(1));
  return joinBytes(parts);
}

/** The first line of a conversation. In an experiment it is the nonce, which all requests that share a cache have. */
export function firstLine(messages: readonly Message[]): string {
  return (messages[0]?.content ?? "").slice(0, 200).split("\n")[0]!;
}
