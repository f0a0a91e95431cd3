/** The Chat Completions format, in both directions. */
import { argumentsOf, type AssistantMessage, type Message } from "../agent/messages.ts";
import type { ModelRequest, ToolSpec, Usage } from "../agent/seams.ts";

export interface WireMessage {
  readonly role: string;
  readonly content: string | null;
  readonly reasoning_content?: string;
  readonly tool_call_id?: string;
  readonly tool_calls?: readonly { id: string; type: "function"; function: { name: string; arguments: string } }[];
}

export interface WireRequest {
  readonly model: string;
  readonly messages: readonly WireMessage[];
  readonly tools?: readonly { type: "function"; function: ToolSpec }[];
  readonly [option: string]: unknown;
}

interface WireUsage {
  readonly prompt_tokens?: unknown;
  readonly completion_tokens?: unknown;
  readonly prompt_cache_hit_tokens?: unknown;
  readonly cost?: unknown;
  /** Not on the wire. */
  readonly embedded?: boolean;
  readonly prompt_tokens_details?: { cached_tokens?: unknown; cache_write_tokens?: unknown } | null;
}

interface CallDelta {
  readonly index?: number | null;
  readonly id?: string | null;
  readonly function?: { name?: string | null; arguments?: unknown } | null;
}

export interface WireChunk {
  /** Not on the wire: another protocol's adapter passes what it wants back. */
  readonly opaque?: Readonly<Record<string, unknown>>;
  readonly model?: string;
  readonly system_fingerprint?: string | null;
  readonly usage?: WireUsage | null;
  readonly choices?: readonly {
    finish_reason?: string | null;
    delta?: {
      content?: string | null;
      reasoning_content?: string | null;
      reasoning?: string | null;
      reasoning_details?: readonly unknown[] | null;
      tool_calls?: readonly CallDelta[] | null;
    } | null;
  }[];
}

/** How a server wants earlier reasoning back: under which field, and whether even when there was none. */
export interface ReasoningField {
  readonly name: "reasoning_content" | "reasoning";
  readonly always?: boolean;
}

export function toWire(message: Message, reasoning: ReasoningField | undefined): WireMessage {
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: message.content };
  if (message.role !== "assistant") return { role: message.role, content: message.content };
  const calls = message.calls.map(({ id, name, arguments: text }) => ({
    id,
    type: "function" as const,
    // Servers that render calls through a template reject a history whose arguments do not parse.
    function: { name, arguments: text.trim() && argumentsOf({ id, name, arguments: text }) ? text : "{}" },
  }));
  return {
    role: "assistant",
    content: message.content,
    ...(reasoning && (reasoning.always || message.reasoning) ? { [reasoning.name]: message.reasoning } : {}),
    ...(calls.length > 0 ? { tool_calls: calls } : {}),
    ...(message.opaque?.reasoning_details ? { reasoning_details: message.opaque.reasoning_details } : {}),
  };
}

export function toolToWire({ name, description, parameters }: ToolSpec): { type: "function"; function: ToolSpec } {
  return { type: "function", function: { name, description, parameters } };
}

/** Puts a streamed reply together. */
export class Assembly {
  finish: string | undefined;
  servedBy = "";
  usage: Usage = { prompt: null, cached: null, output: null };
  #opaque: WireChunk["opaque"];
  #content = "";
  #reasoning = "";
  readonly #details: unknown[] = [];
  readonly #calls: { index: number | undefined; id: string; name: string; arguments: string }[] = [];

  constructor(readonly request: Pick<ModelRequest, "messages" | "onDelta">) {}

  /** Returns whether the chunk held any of the reply. */
  add(chunk: WireChunk): boolean {
    if (chunk.usage) this.usage = usageOf(chunk.usage);
    if (chunk.model) this.servedBy = [chunk.model, chunk.system_fingerprint].filter(Boolean).join(" ");
    const choice = chunk.choices?.[0];
    this.finish = choice?.finish_reason || this.finish;
    const delta = choice?.delta ?? {};
    const reasoning = delta.reasoning_content || delta.reasoning;
    if (reasoning) {
      this.#reasoning += reasoning;
      this.request.onDelta?.("reasoning", reasoning);
    }
    if (delta.content) {
      this.#content += delta.content;
      this.request.onDelta?.("text", delta.content);
    }
    this.#details.push(...delta.reasoning_details ?? []);
    this.#opaque = this.#details.length > 0 ? { reasoning_details: this.#details } : chunk.opaque ?? this.#opaque;
    for (const call of delta.tool_calls ?? []) this.#addCall(call);
    return Boolean(reasoning || delta.content || delta.tool_calls?.length);
  }

  /** Servers leave out `index`, reuse it for every call, repeat the id and name, or send arguments as an object. */
  #addCall(delta: CallDelta): void {
    const { id, function: part } = delta;
    const index = delta.index ?? undefined;
    const text = typeof part?.arguments === "string" ? part.arguments : JSON.stringify(part?.arguments ?? undefined);
    let call = this.#calls.findLast((call) => index === undefined ? !id || call.id === id : call.index === index);
    const named = Boolean(part?.name && call?.name);
    const another = named && (id && id !== call?.id || index === undefined && !id);
    if (!call || another) this.#calls.push(call = { index, id: "", name: "", arguments: "" });
    call.id ||= id ?? "";
    call.name ||= part?.name ?? "";
    call.arguments += text ?? "";
  }

  get message(): AssistantMessage {
    const ids = new Set<string>();
    const calls = this.#calls.map(({ id, name, arguments: text }, index) => {
      const unique = id && !ids.has(id) ? id : `call_${this.request.messages.length}_${index}`;
      ids.add(unique);
      return { id: unique, name: name || "unnamed", arguments: text.toWellFormed() };
    });
    return {
      role: "assistant",
      content: this.#content.toWellFormed(),
      reasoning: this.#reasoning.toWellFormed(),
      calls,
      ...this.#opaque && { opaque: this.#opaque },
    };
  }
}

function usageOf(usage: WireUsage): Usage {
  const count = (value: unknown): number | null =>
    Number.isSafeInteger(value) && Number(value) >= 0 ? Number(value) : null;
  // No request has an empty prompt: a server that says 0 did not count.
  const prompt = count(usage.prompt_tokens) || null;
  if (prompt === null) return { prompt, cached: null, output: count(usage.completion_tokens) || null };
  // DeepSeek gives the same hits in both fields.
  const cached = count(usage.prompt_cache_hit_tokens) ?? count(usage.prompt_tokens_details?.cached_tokens);
  const written = count(usage.prompt_tokens_details?.cache_write_tokens);
  return {
    prompt,
    cached: cached !== null && cached <= prompt ? cached : null,
    ...(written ? { written } : {}),
    ...(usage.embedded ? { embedded: prompt } : {}),
    output: count(usage.completion_tokens),
    ...(typeof usage.cost === "number" && usage.cost >= 0 ? { billed: usage.cost } : {}),
  };
}
