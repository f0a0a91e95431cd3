/** Takes likely keys out of a recorded program's events, in a way that keeps the figures. */
import { Buffer } from "node:buffer";
import { argumentsOf, type ToolCall } from "../agent/messages.ts";
import { isMapping } from "../input/mappings.ts";
import { isSecretField, withoutLikelyKeys } from "../text/likely_keys/mod.ts";
import type { TraceEvent } from "./events.ts";
import type { Item } from "./trajectory.ts";

export class EventMasker {
  readonly #numbers = new Map<string, number>();
  /** Each request repeats the conversation, and each of its messages is searched only once. */
  readonly #items = new WeakMap<Item, Item>();

  readonly mask = (event: TraceEvent): TraceEvent => {
    if (event.type === "notice") return { ...event, detail: this.#text(event.detail) };
    if (event.type !== "call") return event;
    const { input, tools, reply } = event;
    return {
      ...event,
      reply: { ...reply, message: this.item(reply.message) },
      ...input && { input: input.map((message) => this.item(message)) },
      ...tools && { tools: tools.map((tool) => this.item(tool)) },
    };
  };

  item<T extends Item>(item: T): T {
    if (!this.#items.has(item)) {
      const masked = "calls" in item
        ? { ...this.#data({ ...item, calls: [] }), calls: item.calls.map((call) => this.#call(call)) }
        : this.#data(item);
      this.#items.set(item, masked);
    }
    return this.#items.get(item) as T;
  }

  /** Arguments that are JSON stay JSON, and keep their spacing if they hold no key. */
  #call(call: ToolCall): ToolCall {
    const parsed = argumentsOf(call);
    if (!parsed) return this.#data(call);
    const masked = JSON.stringify(this.#data(parsed));
    const text = masked === JSON.stringify(parsed) ? call.arguments : masked;
    return { ...this.#data({ ...call, arguments: "" }), arguments: text };
  }

  /** Masks each string in a JSON value. `name` is the field that holds the value. */
  #data<T>(value: T, name = ""): T {
    if (typeof value === "string") return this.#field(name, value) as T;
    if (Array.isArray(value)) return value.map((part) => this.#data(part, name)) as T;
    if (!isMapping(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, this.#data(part, name)])) as T;
  }

  /** A field's name may be the only label of its secret, as in `{"password": "x"}`. */
  #field(name: string, text: string): string {
    return isSecretField(name, text) ? this.#maskFor(text) : this.#text(text);
  }

  #text(text: string): string {
    return withoutLikelyKeys(text, (key) => this.#maskFor(key));
  }

  /** The number keeps different messages different, for cache breaks. The stars keep the estimates of tokens. */
  #maskFor(key: string): string {
    if (!this.#numbers.has(key)) this.#numbers.set(key, this.#numbers.size + 1);
    return `[key ${this.#numbers.get(key)}]`.padEnd(Buffer.byteLength(key), "*");
  }
}
