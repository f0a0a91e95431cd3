/**
 * Makes a trajectory from what a reader finds in a log. A log can be far larger than memory, so tool results and reasoning
 * are left out, and of a tool call only its path and command are kept.
 */
import { argumentsOf, type AssistantMessage, isUserTurn, type Message, type ToolCall } from "../../agent/messages.ts";
import type { Usage } from "../../agent/seams.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { cut } from "../../text/shorten.ts";
import type { Call, Hash, Hints, HistoryEntry, Role, Trajectory, Turn } from "../trajectory.ts";
import { DamagedRecord, fieldsOf } from "./fields.ts";

export interface LoggedUsage {
  /** The same for a copy of this call in another log. */
  readonly key: string;
  readonly model: string | undefined;
  readonly usage: Usage;
  readonly at: number | undefined;
}

export interface LoggedCompaction {
  readonly key: string;
  readonly at: number | undefined;
  readonly tokensBefore?: number | undefined;
  /** What stays in the context: the messages from this one on. */
  readonly keptFrom?: Place | undefined;
}

/** What the logs of one command share. */
export class SeenInLogs {
  readonly keys = new Set<string>();
  /** The calls of subagents that a parent's log reports. Only the subagent's own file has their whole counts. */
  readonly mentioned = new Set<string>();
  /** For a conversation that was forked, the first one of its line. */
  readonly ancestors = new Map<string, string>();
}

/** A moment in a thread. `context` only grows, so its first `length` messages stay as they were. */
export interface Place {
  readonly context: readonly Hash[];
  readonly length: number;
  /** The length of the history. */
  readonly position: number;
}

type Writable<T> = { -readonly [Name in keyof T]: T[Name] };
export type OpenCall = Writable<Call> & { readonly message: Writable<AssistantMessage> & { calls: ToolCall[] } };

interface Thread {
  context: Hash[];
  /** The position of the latest message that the user typed. */
  lastTyped: number;
  missReason?: Hints["missReason"];
  /** The latest compaction, until a call follows it. */
  compaction?: Writable<Call> | undefined;
}

const KEPT_ARGUMENTS = ["path", "file_path", "filePath", "command", "cmd"];
const MAX_ARGUMENT = 1000;
/** Agents put what they add to a conversation in a tag, or under a heading of their own. */
const NOT_TYPED =
  /^(<[\w-]+[\s>][^]*<\/[\w-]+>$|<task-notification>|# AGENTS\.md instructions|\[Request interrupted|Caveat: The messages below)/;
const ADDED_BLOCK = /^<(system-reminder|system_instruction|ide_\w+)>[^]{0,100000}?<\/\1>/gm;

export class LogBuilder {
  project: string | undefined;
  /** Replies that have no token counts. */
  uncounted = 0;
  /** What is wrong in parts of the latest record. */
  readonly damage: string[] = [];
  /** The thread that the next messages are of. */
  thread = "main";
  readonly #items = new Map<Hash, Message>();
  readonly #history: HistoryEntry[] = [];
  readonly #positions = new Map<Hash, number>();
  readonly #calls: Call[] = [];
  readonly #turns: Turn[] = [];
  readonly #threads = new Map<string, Thread>();

  constructor(readonly seen: SeenInLogs) {}

  get trajectory(): Trajectory {
    const unknown = { changes: [], touches: [], deliveries: [], toolRuns: [], notices: [], finalFiles: undefined };
    return {
      items: this.#items,
      models: {},
      calls: this.#calls,
      history: this.#history,
      turns: this.#turns,
      ...unknown,
    };
  }

  get place(): Place {
    const { context } = this.#current;
    return { context, length: context.length, position: this.#history.length };
  }

  /** `after` is where the log says that it follows. If the user has typed since, they went back. */
  user(text: string, { isTyped = true, after }: { isTyped?: boolean; after?: Place | undefined } = {}): void {
    const message = userMessage(text, isTyped);
    const thread = this.#current;
    if (isUserTurn(message)) {
      if (after && after.position <= thread.lastTyped) this.restart(after);
      thread.lastTyped = this.#history.length;
      this.#turns.push({ position: this.#history.length });
    }
    this.#append(message);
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

  /** Goes on from an earlier place, or with an empty context. A step with no reply records that. */
  restart(place?: Place): void {
    this.#current.context = place?.context.slice(0, place.length) ?? [];
    this.#calls.push({ ...this.#newCall("agent"), input: [...this.#current.context], hints: { isRewind: true } });
  }

  /** Starts one of the agent's steps. It counts only once it has its usage. */
  startReply(): OpenCall {
    const thread = this.#current;
    const message = { role: "assistant" as const, content: "", reasoning: "", calls: [] };
    const call: OpenCall = Object.assign(this.#newCall("agent"), { message, hints: { missReason: thread.missReason } });
    thread.missReason = undefined;
    thread.compaction = undefined;
    this.#calls.push(call);
    call.output = this.#append(message);
    return call;
  }

  addText({ message }: OpenCall, text: string): void {
    if (text) message.content += message.content ? `\n${text}` : text;
  }

  /** `input` is the call's arguments: a mapping, the same as JSON, or a patch. */
  addToolCall({ message }: OpenCall, { name, input }: { name: unknown; input: unknown }): void {
    for (const args of keptArguments(input)) {
      message.calls.push({ id: "", name: String(name), arguments: JSON.stringify(args) });
    }
  }

  /** A later line of the same reply may have a larger count of its output. */
  setUsage(call: OpenCall, { key, model, usage, at }: LoggedUsage): void {
    if (call.reply) {
      if (usage.output! >= call.reply.usage.output!) call.reply = { ...call.reply, usage };
      return;
    }
    call.reply = { message: call.message, usage, cutOff: false, firstTokenMs: 0, totalMs: 0, servedBy: "" };
    call.model = model ?? UNKNOWN_MODEL;
    call.at = at;
    if (this.#isCopy(key)) call.hints = { ...call.hints, isCopy: true };
  }

  /** A call that is no step, such as for a summary. */
  addOtherCall(role: "summary" | "side", logged: LoggedUsage): void {
    const call: OpenCall = {
      ...this.#newCall(role),
      message: { role: "assistant", content: "", reasoning: "", calls: [] },
    };
    this.setUsage(call, logged);
    this.#calls.push(call);
  }

  /** Old tool results were cleared, which breaks the cache and drops none of the user's words. */
  noteClearing(): void {
    this.#current.missReason = "compaction";
  }

  /** A step with no reply stands for it, whose input is the new context. So it shows also if no call follows. */
  compact({ key, at, tokensBefore, keptFrom }: LoggedCompaction): void {
    const thread = this.#current;
    const isKept = (hash: Hash): boolean => (this.#positions.get(hash) ?? -1) >= keptFrom!.position;
    thread.context = keptFrom ? thread.context.filter(isKept) : [];
    const hints = { isAfterSummary: true, isSummaryHidden: true, tokensBefore, isCopy: this.#isCopy(key) };
    thread.compaction = { ...this.#newCall("agent"), at, input: [...thread.context], hints };
    this.#calls.push(thread.compaction);
  }

  /** Whether the latest compaction can still be given its summary. */
  get isCompacting(): boolean {
    return this.#current.compaction !== undefined;
  }

  addSummary(text: string): void {
    const { compaction } = this.#current;
    if (!text.trim()) return;
    compaction!.hints = { ...compaction!.hints, isSummaryHidden: false };
    this.addKept({ role: "user", kind: "summary", content: text });
  }

  /** Adds a message to the context that the latest compaction made. */
  addKept(message: Message): void {
    const { compaction, context } = this.#current;
    const hash = this.#store(message);
    context.push(hash);
    (compaction!.input as Hash[]).push(hash);
  }

  get #current(): Thread {
    if (!this.#threads.has(this.thread)) this.#threads.set(this.thread, { context: [], lastTyped: -1 });
    return this.#threads.get(this.thread)!;
  }

  #newCall(role: Role): Writable<Call> {
    const { thread } = this;
    const turn = this.#turns.length;
    const position = this.#history.length;
    return {
      role,
      purpose: role,
      model: UNKNOWN_MODEL,
      thread,
      turn,
      position,
      input: null,
      tools: null,
      reply: null,
      hints: {},
    };
  }

  #isCopy(key: string): boolean {
    const { keys } = this.seen;
    return keys.size === keys.add(key).size;
  }

  #append(message: Message): Hash {
    const hash = this.#store(message);
    this.#positions.set(hash, this.#history.length);
    this.#history.push({ item: hash, thread: this.thread });
    this.#current.context.push(hash);
    return hash;
  }

  #store(message: Message): Hash {
    const hash = String(this.#items.size);
    this.#items.set(hash, message);
    return hash;
  }
}

const UNKNOWN_MODEL = "unknown";

export function userMessage(text: string, isTyped: boolean): Message {
  const own = text.replace(ADDED_BLOCK, "").trim();
  return isTyped && own && !NOT_TYPED.test(own)
    ? { role: "user", content: own }
    : { role: "user", kind: "note", content: "" };
}

/** A patch gives one set for each file that it changes. */
function keptArguments(input: unknown): Fields[] {
  if (typeof input === "string" && !input.startsWith("{")) {
    return [...input.matchAll(/^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm)].map(([, path]) => ({ path }));
  }
  const args = typeof input === "string" ? argumentsOf({ id: "", name: "", arguments: input }) ?? {} : fieldsOf(input);
  const kept: Record<string, string> = {};
  for (const name of KEPT_ARGUMENTS) {
    // A list such as ["bash", "-lc", "ls"] ends with the command.
    const value = Array.isArray(args[name]) ? args[name].at(-1) : args[name];
    if (typeof value === "string") kept[name] = cut(value, MAX_ARGUMENT);
  }
  return [kept];
}
