import { isMapping } from "../../input/mappings.ts";
import { serverError } from "../faults.ts";
import { RETURNED_FIELDS } from "./chat_format.ts";
import type { Decoder, Fields } from "./protocol.ts";
import type { DraftCall, ReplyBuilder, ReplyEnd } from "./reply_builder.ts";
import { readUsage } from "./usage.ts";

interface CallDelta {
  readonly index?: number | null;
  readonly id?: string | null;
  readonly type?: string | null;
  readonly function?: { name?: string | null; arguments?: unknown } | null;
}

interface Delta extends Fields {
  readonly content?: unknown;
  readonly refusal?: unknown;
  readonly tool_calls?: readonly CallDelta[] | null;
}

export interface ChatChunk {
  readonly error?: unknown;
  readonly model?: string;
  readonly system_fingerprint?: string | null;
  readonly usage?: Fields | null;
  readonly x_groq?: { readonly usage?: Fields };
  readonly timings?: Fields;
  readonly choices?: readonly {
    readonly finish_reason?: string | null;
    readonly native_finish_reason?: string | null;
    readonly error?: unknown;
    readonly usage?: Fields | null;
    readonly delta?: Delta | null;
    /** In place of `delta` in a reply that is not streamed. */
    readonly message?: Delta | null;
  }[];
}

const ENDS: readonly (readonly [RegExp, ReplyEnd])[] = [
  [/^(length|max_tokens|model_length)$/i, "cut_off"],
  [/^(content_filter.*|refusal|safety|sensitive|prohibited_content|recitation|blocklist)$/i, "refused"],
  [/^model_context_window_exceeded$/, "overflow"],
  [/^(insufficient_system_resource|abort|aborted|error|network_error)$/, "interrupted"],
];
/** The fields of a reasoning detail that stream in pieces. */
const STREAMED = ["text", "summary", "thinking"];

export class ChatDecoder implements Decoder {
  #usage: Fields = {};
  #refused = false;
  readonly #indexes = new Map<DraftCall, number | undefined>();

  constructor(
    readonly reply: ReplyBuilder,
    readonly options: { readonly reasoningField: string | undefined; readonly hasOutputLimit: boolean },
  ) {}

  read(event: unknown): void {
    const { reply } = this;
    const chunk = event as ChatChunk;
    const choice = chunk.choices?.[0];
    this.#readUsage(chunk.usage ?? choice?.usage ?? chunk.x_groq?.usage, chunk.timings);
    const error = chunk.error || choice?.error;
    if (error) throw serverError({ body: error });
    if (chunk.model) reply.servedBy = [chunk.model, chunk.system_fingerprint].filter(Boolean).join(" ");
    const delta = choice?.delta ?? choice?.message;
    if (delta) this.#readDelta(delta);
    if (!choice?.finish_reason) return;
    reply.endReason = choice.finish_reason;
    reply.end = ENDS.find(([words]) => words.test(reply.endReason))?.[1] ?? "done";
    this.#refused ||= choice.native_finish_reason === "refusal";
  }

  finish(): void {
    const { reply } = this;
    if (this.#refused && reply.end && reply.end !== "interrupted") reply.end = "refused";
    // Some servers cut a prompt to fill the window, and then have no room for one token.
    const hadNoRoom = reply.end === "cut_off" && reply.usage.output === 0 && reply.characters === 0;
    if (hadNoRoom && !this.options.hasOutputLimit) reply.end = "overflow";
  }

  /** Counts can come in several chunks, and a chunk of zeros can follow the real one. */
  #readUsage(usage: Fields | null | undefined, timings: Fields | undefined): void {
    if (!usage && !timings) return;
    if (usage?.prompt_tokens === 0 && this.reply.usage.prompt !== null) return;
    const given = Object.entries({ ...usage, timings }).filter(([, value]) => value !== null && value !== undefined);
    this.#usage = { ...this.#usage, ...Object.fromEntries(given) };
    Object.assign(this.reply, readUsage(this.#usage));
  }

  #readDelta(delta: Delta): void {
    const field = delta.reasoning_content ? "reasoning_content" : delta.reasoning ? "reasoning" : "reasoning_text";
    this.#addReasoning(delta[field], field);
    for (const part of Array.isArray(delta.content) ? delta.content : [delta.content]) this.#addContent(part);
    if (delta.refusal) this.#addContent({ type: "refusal", refusal: delta.refusal });
    for (const name of RETURNED_FIELDS) if (delta[name]) this.#keepField(name, delta[name]);
    for (const call of delta.tool_calls ?? []) this.#addCall(call);
  }

  #addReasoning(value: unknown, cameIn: string): void {
    const text = textOf(value);
    if (!text) return;
    this.reply.addReasoning(text);
    const usual = this.options.reasoningField;
    if (usual && cameIn !== usual) this.reply.opaque.reasoning_in ??= cameIn;
  }

  #addContent(part: unknown): void {
    const fields = isMapping(part) ? part : {};
    if (fields.type === "thinking" || fields.type === "reasoning" || fields.thought) {
      this.#addReasoning(fields.thinking ?? fields.summary ?? fields.text, "content");
    } else if (fields.type === "refusal") {
      this.#refused = true;
      this.reply.addText(textOf(fields.refusal));
    } else this.reply.addText(textOf(part));
  }

  #keepField(name: string, value: unknown): void {
    const { opaque } = this.reply;
    if (!Array.isArray(value)) {
      opaque[name] = mergedField(opaque[name], value);
      return;
    }
    for (const piece of value.filter(isMapping)) {
      addDetail((opaque[name] ??= []) as Record<string, unknown>[], piece);
      this.reply.addSignedReasoning(textOf(piece.signature ?? piece.data));
      // A host that sends the text only here is making progress too.
      this.reply.characters += 1;
    }
  }

  /** Servers leave out `index`, reuse it for every call, repeat the id and name, or send arguments as an object. */
  #addCall({ id, index: givenIndex, type: _, function: part, ...others }: CallDelta): void {
    const index = givenIndex ?? undefined;
    let call = this.reply.calls.findLast((call) =>
      index === undefined ? !id || call.id === id : this.#indexes.get(call) === index
    );
    const isNamedAgain = Boolean(part?.name && call?.name);
    const hasOtherId = id ? id !== call?.id : index === undefined;
    if (!call || (isNamedAgain && hasOtherId)) {
      call = this.reply.addCall();
      this.#indexes.set(call, index);
    }
    call.id ||= id ?? "";
    call.name ||= part?.name ?? "";
    const given = part?.arguments ?? "";
    this.reply.addArguments(call, typeof given === "string" ? given : JSON.stringify(given));
    for (const [name, value] of Object.entries(others)) {
      if (value !== null) call.opaque = { ...call.opaque, [name]: mergedField(call.opaque?.[name], value) };
    }
  }
}

/** The text of a string, a text part, or a list of these. Other parts, such as references, have none. */
function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join("");
  const text = isMapping(value) ? value.text : value;
  return typeof text === "string" ? text : "";
}

function mergedField(before: unknown, now: unknown): unknown {
  return isMapping(before) && isMapping(now) ? { ...before, ...now } : now;
}

/** One block of reasoning streams as many pieces, the last with its signature. It is valid only in one piece. */
function addDetail(details: Record<string, unknown>[], piece: Fields): void {
  const last = details.at(-1);
  const isSame = (field: string): boolean => {
    const ours = last?.[field] ?? null;
    const theirs = piece[field] ?? null;
    return ours === null || theirs === null || ours === theirs;
  };
  const isFinished = Boolean(last?.signature) && STREAMED.some((field) => piece[field]);
  if (!last || piece.data || last.data || isFinished || !["type", "index", "id"].every(isSame)) {
    details.push({ ...piece });
    return;
  }
  for (const [field, value] of Object.entries(piece)) {
    if (STREAMED.includes(field)) last[field] = textOf(last[field]) + textOf(value);
    else if (value !== null && value !== "") last[field] = value;
  }
}
