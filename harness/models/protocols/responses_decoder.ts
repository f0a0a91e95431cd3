import { serverError } from "../faults.ts";
import { encryptedSummaryLabel } from "./encrypted_summary.ts";
import type { Part } from "./layout.ts";
import type { Decoder, Fields } from "./protocol.ts";
import type { DraftCall, ReplyBuilder, ReplyEnd } from "./reply_builder.ts";
import { readUsage } from "./usage.ts";

interface Item extends Fields {
  readonly type: string;
  readonly id?: string;
  readonly phase?: string | null;
  readonly call_id?: string;
  readonly name?: string;
  readonly arguments?: string;
  /** In place of `arguments`, for a tool that takes free text. */
  readonly input?: string;
  readonly encrypted_content?: string | null;
  readonly summary?: readonly { text?: string }[] | null;
  readonly content?: readonly { type?: string; text?: string; refusal?: string }[] | null;
}

interface Response {
  readonly model?: string;
  readonly status?: string;
  readonly usage?: Fields | null;
  readonly error?: unknown;
  readonly incomplete_details?: { reason?: string } | null;
  readonly output?: readonly Item[] | null;
}

interface Event {
  readonly type?: string;
  readonly object?: string;
  readonly error?: unknown;
  readonly output_index?: number;
  readonly delta?: string;
  readonly item?: Item;
  readonly response?: Response;
}

/** An output item, and the part of its text or arguments that the reply has been given. */
interface Draft {
  item: Item;
  received: number;
  call?: DraftCall;
}

const INCOMPLETE: Readonly<Record<string, ReplyEnd>> = {
  max_output_tokens: "cut_off",
  max_messages: "cut_off",
  reasoning_deadline_exceeded: "cut_off",
  content_filter: "refused",
};
const ITEM_OF_DELTA: Readonly<Record<string, string>> = {
  "response.output_text.delta": "message",
  "response.refusal.delta": "message",
  "response.reasoning_text.delta": "reasoning",
  "response.reasoning_summary_text.delta": "reasoning",
  "response.function_call_arguments.delta": "function_call",
  "response.custom_tool_call_input.delta": "custom_tool_call",
};

export class ResponsesDecoder implements Decoder {
  readonly #drafts: Draft[] = [];
  readonly #byIndex = new Map<number, Draft>();
  #refused = false;

  constructor(readonly reply: ReplyBuilder) {}

  read(data: unknown): void {
    const event = data as Event;
    const { type = "", item, delta, output_index: index } = event;
    const response = event.object === "response" ? data as Response : event.response;
    if (response) return this.#readResponse(response, type);
    if (type === "error" || event.error) throw serverError({ body: event });
    if (item && type === "response.output_item.added") {
      this.#start(item, index);
      this.reply.isThinking = item.type === "reasoning";
    } else if (item && type === "response.output_item.done") {
      this.#complete(this.#find(item, index) ?? this.#start(item, index), item);
      this.reply.isThinking = false;
    } else if (delta && Object.hasOwn(ITEM_OF_DELTA, type)) {
      const owner = { type: ITEM_OF_DELTA[type]! };
      this.#refused ||= type === "response.refusal.delta";
      this.#append(this.#find(owner, index) ?? this.#start(owner, index), delta);
    }
  }

  finish(): void {
    const { reply } = this;
    if (this.#refused && reply.end && reply.end !== "interrupted") reply.end = "refused";
    // A server can also compact on its way to an ordinary reply. That reply keeps its own text.
    const said = this.#drafts.filter(({ item }) => item.type !== "reasoning").map(({ item }) => item);
    if (said.length === 1 && said[0]!.type === "compaction") reply.addText(encryptedSummaryLabel(said[0]!));
    // An item's id ties it to the reasoning before it. Without that reasoning, the API rejects the id.
    const reasoning = this.#drafts.filter(({ item }) => item.type === "reasoning");
    const keepsIds = reasoning.length > 0 && reasoning.every(({ item }) => canGoBack(item));
    const layout = this.#drafts.flatMap(({ item, received }): Part<Fields>[] => {
      const fields = { ...keepsIds && item.id && { id: item.id }, ...item.phase && { phase: item.phase } };
      if (item.type === "reasoning") return canGoBack(item) ? [{ type: "reasoning", value: item }] : [];
      if (item.type === "function_call") return [{ type: "call", fields }];
      return item.type === "message" ? [{ type: "text", length: received, fields }] : [];
    });
    if (layout.some((part) => part.type === "reasoning" || part.fields?.phase)) reply.opaque.responses = layout;
    for (const { item } of reasoning) reply.addSignedReasoning(item.encrypted_content ?? "");
  }

  #readResponse(response: Response, type: string): void {
    const { reply } = this;
    if (response.model) reply.servedBy = response.model;
    if (response.usage) Object.assign(reply, readUsage(response.usage));
    if (response.error) throw serverError({ body: response.error });
    const status = response.status ?? type.replace("response.", "");
    if (!["completed", "incomplete", "failed", "cancelled"].includes(status)) return;
    // Some servers give an item, or its encrypted reasoning, only here.
    for (const [index, item] of (response.output ?? []).entries()) {
      const draft = this.#find(item, index) ?? this.#drafts[index];
      this.#complete(draft?.item.type === item.type ? draft : this.#start(item, index), item);
    }
    reply.endReason = response.incomplete_details?.reason ?? status;
    if (status === "completed") reply.end = "done";
    else reply.end = status === "incomplete" ? INCOMPLETE[reply.endReason] ?? "cut_off" : "interrupted";
  }

  /** llama-server gives no index. */
  #find({ type, id }: Item, index: number | undefined): Draft | undefined {
    const byId = id ? this.#drafts.find(({ item }) => item.id === id) : undefined;
    if (byId) return byId;
    return index === undefined ? this.#drafts.findLast(({ item }) => item.type === type) : this.#byIndex.get(index);
  }

  #start(item: Item, index: number | undefined): Draft {
    const draft: Draft = { item, received: 0 };
    if (/^(function|custom_tool)_call$/.test(item.type)) {
      draft.call = this.reply.addCall({ id: item.call_id, name: item.name });
    } else this.reply.characters += 1;
    this.#drafts.push(draft);
    if (index !== undefined) this.#byIndex.set(index, draft);
    return draft;
  }

  #append(draft: Draft, text: string): void {
    draft.received += text.length;
    if (draft.call) this.reply.addArguments(draft.call, text);
    else if (draft.item.type === "reasoning") this.reply.addReasoning(text);
    else if (draft.item.type === "message") this.reply.addText(text);
  }

  /** Adds what the deltas left out. */
  #complete(draft: Draft, item: Item): void {
    const encrypted = draft.item.encrypted_content;
    draft.item = encrypted && !item.encrypted_content ? { ...item, encrypted_content: encrypted } : item;
    const parts: { text?: string; refusal?: string }[] = [...item.summary ?? [], ...item.content ?? []];
    this.#refused ||= parts.some(({ refusal }) => refusal !== undefined);
    const whole = item.arguments ?? item.input ?? parts.map(({ text, refusal }) => text ?? refusal ?? "").join("");
    this.#append(draft, whole.slice(draft.received));
    if (!draft.call) return;
    draft.call.id ||= item.call_id ?? "";
    draft.call.name ||= item.name ?? "";
  }
}

/** With only an id, the server would look for the reasoning in its store, and not find it. */
function canGoBack(reasoning: Item): boolean {
  return Boolean(reasoning.encrypted_content || reasoning.content?.length);
}
