/** What the readers of other agents' logs share, on top of the one builder. */
import { type AssistantMessage, type Message, messageKey, type ToolCall } from "../../agent/messages.ts";
import { BYTES_PER_TOKEN } from "../../agent/tokens.ts";
import { isMapping } from "../../input/mappings.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { typedText } from "../../text/typed_text.ts";
import { TrajectoryBuilder, type Writable } from "../builder.ts";
import {
  type Call,
  type Context,
  type Hash,
  hashesIn,
  type LoggedChange,
  messageAt,
  type Moment,
  type Rewrite,
} from "../trajectory.ts";
import { DamagedRecord, loggedUsage } from "./fields.ts";

/** `totals` leaves out the text of tool results, of reasoning and of written files, and keeps their sizes. */
export type Load = "whole" | "totals";

export interface LoggedCall {
  /** The same for a copy of this call in another log. */
  readonly key?: string | undefined;
  readonly model: string | undefined;
  /** In any shape that a provider gives. */
  readonly usage: Fields;
  readonly at: number | undefined;
}

/** Calls or a compaction that another log may have too. They are a copy if an earlier log had any of the keys. */
export interface Identity {
  readonly keys: string[];
  readonly items: { isCopy?: boolean }[];
}

/** A moment, with the context that a thread had at it. */
export interface Place extends Context, Moment {}

export const START: Place = { hashes: [], length: 0, position: 0, rewrites: 0 };

export interface OpenCall {
  readonly call: Writable<Call>;
  readonly message: Writable<AssistantMessage> & { calls: ToolCall[] };
  readonly identity: Identity;
}

interface ThreadState {
  /** The position of the latest message that the user typed. */
  lastTyped: number;
  compaction?: Writable<Rewrite> | undefined;
  /** The messages before it, to know those that it kept. */
  earlier?: Map<string, Hash> | undefined;
  /** Since the latest step. */
  change?: LoggedChange | undefined;
  /** The setting for reasoning, now and at the latest step. */
  thinking?: string | undefined;
  sentThinking?: string | undefined;
}

export const UNKNOWN_MODEL = "unknown";
const BULKY_ARGUMENTS = /^(content|file_text|edits|todos|prompt|plan|(old|new)_?(string|text))$/i;

export class LogBuilder extends TrajectoryBuilder {
  project: string | undefined;
  isSimulated = false;
  /** Replies that have no token counts. */
  uncounted = 0;
  /** What is wrong in parts of the latest record. */
  readonly damage: string[] = [];
  readonly identities: Identity[] = [];
  readonly #states = new Map<string, ThreadState>();

  constructor(readonly load: Load) {
    super();
  }

  get place(): Place {
    const { hashes, length } = this.context;
    const { history, rewrites } = this.trajectory;
    return { hashes, length, position: history.length, rewrites: rewrites.length };
  }

  /** Hashing every message would take too long, so one in the history is named by its position. */
  override add(message: Message): Hash {
    return super.add(message, String(this.trajectory.history.length));
  }

  /** The log says that its next record follows `place`. If the user has typed since then, they went back. */
  goOnFrom(place: Place | undefined): void {
    if (place && place.position <= this.#state.lastTyped) this.rewind(place);
  }

  /** `after` is where the log says that it follows. */
  user(
    content: string,
    { typed = typedText(content), after }: { typed?: string; after?: Place | undefined } = {},
  ): void {
    if (!typed) return this.note(content);
    this.goOnFrom(after);
    this.#state.lastTyped = this.trajectory.history.length;
    this.startTurn(typed);
    this.add({ role: "user", content });
  }

  /** Text that the agent or a hook added. Right after a compaction, it is part of the new context. */
  note(content: string): void {
    if (!content) return;
    const message = { role: "user", kind: "note", content } as const;
    if (this.compaction) this.keep(message);
    else this.add(message);
  }

  result({ id, text, ok = true }: { id: unknown; text: string; ok?: boolean }): void {
    const callId = String(id ?? "");
    if (this.load === "whole") this.add({ role: "tool", callId, ok, content: text });
    else this.add({ role: "tool", callId, ok, content: "", hiddenTokens: tokensIn(text) });
  }

  /** For a file that is one record: a damaged item must not hide those after it. */
  readEach(items: readonly Fields[], { name, read }: { name: string; read(item: Fields): void }): void {
    for (const [index, item] of items.entries()) {
      try {
        read(item);
      } catch (error) {
        if (!(error instanceof DamagedRecord)) throw error;
        this.damage.push(`${name} ${index + 1} ${error.message}`);
      }
    }
  }

  rewind(place: Place = START): void {
    const backTo = { position: place.position, rewrites: place.rewrites };
    this.#state.compaction = undefined;
    this.rewrite(hashesIn(place), { cause: "rewind", isCompaction: false, backTo });
  }

  /** Starts one of the agent's steps. It counts only once it has its usage. */
  startReply(): OpenCall {
    const open = this.startCall("agent");
    const state = this.#state;
    if (state.thinking !== state.sentThinking) state.change ??= "thinking changed";
    open.call.loggedChange = state.change;
    state.sentThinking = state.thinking;
    state.change = undefined;
    state.compaction = undefined;
    open.call.output = this.add(open.message);
    return open;
  }

  /** A call that is no step adds nothing to the history. */
  startCall(role: Call["role"], purpose: string = role): OpenCall {
    const call = this.addCall({ role, purpose, model: UNKNOWN_MODEL });
    const message = { role: "assistant" as const, content: "", reasoning: "", calls: [], hiddenTokens: 0 };
    return { call, message, identity: this.identify(call) };
  }

  identify(item: Identity["items"][number], ...keys: string[]): Identity {
    this.identities.push({ keys, items: [item] });
    return this.identities.at(-1)!;
  }

  addText({ message }: OpenCall, text: string): void {
    if (text) message.content += message.content ? `\n${text}` : text;
  }

  addReasoning({ call, message }: OpenCall, text: string): void {
    call.hasReasoned = true;
    if (this.load === "whole") message.reasoning += text;
    else message.hiddenTokens! += tokensIn(text);
  }

  /** `input` is the call's arguments: a mapping, or a text as the model wrote it. */
  addToolCall({ message }: OpenCall, { id, name, input }: { id: unknown; name: unknown; input: unknown }): void {
    const withoutBulk = (key: string, value: unknown): unknown => {
      if (!BULKY_ARGUMENTS.test(key)) return value;
      message.hiddenTokens! += tokensIn(typeof value === "string" ? value : JSON.stringify(value));
    };
    const isLight = this.load === "totals" && isMapping(input);
    const text = typeof input === "string" ? input : JSON.stringify(input ?? {}, isLight ? withoutBulk : undefined);
    message.calls.push({ id: String(id ?? ""), name: String(name), arguments: text });
  }

  /** A later line of the same reply may have larger counts. A request that used nothing stays uncounted. */
  setUsage({ call, message, identity }: OpenCall, { key, model, usage: given, at }: LoggedCall): void {
    const { usage, extraCalls } = loggedUsage(given);
    if (usage.prompt! + usage.output! === 0 || usage.output! < (call.reply?.usage.output ?? 0)) return;
    if (!call.reply) Object.assign(call, { model: model ?? UNKNOWN_MODEL, at });
    if (key) identity.keys.push(key);
    call.reply = { message, usage, cutOff: false, firstTokenMs: 0, totalMs: 0, servedBy: "" };
    for (const extra of extraCalls.slice(identity.items.length - 1)) {
      const reply = { ...call.reply, message: { ...message, calls: [] }, usage: extra.usage };
      identity.items.push(
        this.addCall({ role: "side", purpose: extra.purpose, model: extra.model ?? call.model, at, reply }),
      );
    }
  }

  /** It may explain a miss of the next step. A restart can change all the rest, so it comes first. */
  noteChange(change: LoggedChange): void {
    if (this.#state.change !== "restart") this.#state.change = change;
  }

  /** Providers cache apart for each setting of how much the model reasons. */
  setThinking(setting: unknown): void {
    this.#state.thinking = JSON.stringify(setting ?? undefined);
  }

  /** Old tool results were cleared. The log does not say which, so they stay in the context. */
  noteClearing(): void {
    this.rewrite(hashesIn(this.context), { cause: "clear", isCompaction: false });
  }

  /** The messages from the position `keptFrom` on stay. Until it is given a summary, that counts as hidden. */
  compact(
    { key, keptFrom = Infinity, ...facts }:
      & { key: string; keptFrom?: number | undefined; cause?: string }
      & Pick<Rewrite, "at" | "tokensBefore">,
  ): Writable<Rewrite> {
    const kept = hashesIn(this.context).filter((hash) => Number(hash) >= keptFrom);
    const compaction = this.rewrite(kept, { cause: "summary", isCompaction: true, isSummaryHidden: true, ...facts });
    Object.assign(this.#state, { compaction, earlier: undefined });
    this.identify(compaction, `compaction ${key}`);
    return compaction;
  }

  /** The latest compaction, until a step follows it. */
  get compaction(): Writable<Rewrite> | undefined {
    return this.#state.compaction;
  }

  /** It stands before the kept messages, unless it is added after them with `keep`. */
  addSummary(content: string): void {
    if (content.trim()) this.keep({ role: "user", kind: "summary", content }, "unshift");
  }

  /** Adds a message to the context that the latest compaction made. */
  keep(message: Message, how: "push" | "unshift" = "push"): void {
    const { trajectory } = this;
    const state = this.#state;
    const compaction = state.compaction!;
    const kind = "kind" in message ? message.kind : undefined;
    if (kind === "summary") compaction.isSummaryHidden = false;
    if (!kind) {
      state.earlier ??= new Map(compaction.before.map((hash) => [messageKey(messageAt(trajectory, hash)), hash]));
    }
    const known = kind ? undefined : state.earlier!.get(messageKey(message));
    this.keepHash(known ?? this.store(message, `kept ${trajectory.items.size}`), how);
  }

  keepHash(hash: Hash, how: "push" | "unshift" = "push"): void {
    for (const hashes of [this.#state.compaction!.after, this.context.hashes]) (hashes as Hash[])[how](hash);
  }

  get #state(): ThreadState {
    if (!this.#states.has(this.thread)) this.#states.set(this.thread, { lastTyped: -1 });
    return this.#states.get(this.thread)!;
  }
}

function tokensIn(text: string): number {
  return Math.round(text.length / BYTES_PER_TOKEN);
}
