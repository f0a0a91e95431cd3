/** Every source makes its trajectory here, from whole messages, calls and rewrites in the order in which they happened. */
import { type Message, messageKey } from "../agent/messages.ts";
import { commonLength } from "../text/shorten.ts";
import { itemHash } from "./hashes.ts";
import {
  type Call,
  type Context,
  type Hash,
  isSameList,
  type Item,
  messageAt,
  messagesOf,
  missingFrom,
  type Rewrite,
  type Trajectory,
} from "./trajectory.ts";

export type Writable<T> = { -readonly [Name in keyof T]: T[Name] };

type Growing<T> = { -readonly [Name in keyof T]: T[Name] extends readonly (infer Entry)[] ? Entry[] : T[Name] };

export type RewriteFacts = Omit<Rewrite, "thread" | "position" | "calls" | "before" | "after">;

interface Thread {
  context: Hash[];
  /** How much of it the latest step was sent. */
  sent: number;
}

export class TrajectoryBuilder {
  readonly #items = new Map<Hash, Item>();
  readonly trajectory: Growing<Trajectory> = {
    items: this.#items,
    models: {},
    calls: [],
    history: [],
    turns: [],
    rewrites: [],
    changes: [],
    touches: [],
    deliveries: [],
    toolRuns: [],
    notices: [],
    finalFiles: undefined,
  };
  /** The thread that the next messages and calls are of. */
  thread = "1";
  readonly #threads = new Map<string, Thread>();

  get context(): Context {
    const { context } = this.#current;
    return { hashes: context, length: context.length };
  }

  /** Adds a message to the history, and to its thread's context. */
  add(message: Message, hash: Hash = itemHash(message)): Hash {
    this.trajectory.history.push({ item: this.store(message, hash), thread: this.thread });
    this.#current.context.push(hash);
    return hash;
  }

  store(item: Item, hash: Hash = itemHash(item)): Hash {
    if (!this.#items.has(hash)) this.#items.set(hash, item);
    return hash;
  }

  /** The next message is the user's. */
  startTurn(text: string): void {
    this.trajectory.turns.push({ position: this.trajectory.history.length, text });
  }

  addCall(known: Pick<Call, "role" | "model"> & Partial<Call>): Writable<Call> {
    const { calls, turns, history } = this.trajectory;
    const { thread, context } = this;
    const place = { thread, turn: turns.length, position: history.length, context };
    const call = { purpose: known.role, input: null, tools: null, reply: null, ...place, ...known };
    if (call.role === "agent") this.#current.sent = context.length;
    calls.push(call);
    return call;
  }

  rewrite(after: readonly Hash[], facts: RewriteFacts): Writable<Rewrite> {
    const { rewrites, history, calls } = this.trajectory;
    const place = { thread: this.thread, position: history.length, calls: calls.length };
    const rewrite = { ...place, before: this.#current.context, after, ...facts };
    this.#threads.set(this.thread, { context: [...after], sent: 0 });
    rewrites.push(rewrite);
    return rewrite;
  }

  /**
   * For a source that holds the requests: the next step is sent `input`. Our own loop names a `cause`, and rewrites only
   * to compact. Another agent has compacted if it dropped work.
   */
  send(input: readonly Hash[], cause?: string): void {
    const { context, sent } = this.#current;
    if (isSameList(context, input)) return;
    const isSystem = (hash: Hash | undefined): boolean => !!hash && messageAt(this.trajectory, hash).role === "system";
    if (cause) {
      const [before, after] = [context, input].map((hashes) => hashes.filter((hash) => !isSystem(hash)));
      this.rewrite(input, { cause, isCompaction: !isSameList(before!, after!) });
    } else if (this.#dropsWork(context.slice(0, sent), input)) {
      this.rewrite(input, {
        cause: this.#keepsEveryCall(context.slice(0, sent), input) ? "clear" : "compaction",
        isCompaction: true,
      });
    } else {
      const changed = context[commonLength(context, input)];
      this.rewrite(input, { cause: isSystem(changed) ? "system prompt" : "edit", isCompaction: false });
    }
  }

  #dropsWork(before: readonly Hash[], after: readonly Hash[]): boolean {
    const workOnlyIn = (one: readonly Hash[], other: readonly Hash[]): string[] =>
      messagesOf(this.trajectory, missingFrom(other, one))
        .filter(({ role }) => role === "assistant" || role === "tool")
        .map(messageKey);
    const kept = new Set(workOnlyIn(after, before));
    return workOnlyIn(before, after).some((work) => !kept.has(work));
  }

  /** Every reply and every result is still there, so only the text of results can have gone. */
  #keepsEveryCall(before: readonly Hash[], after: readonly Hash[]): boolean {
    const work = (hashes: readonly Hash[]): string[] =>
      messagesOf(this.trajectory, hashes).flatMap((message) =>
        message.role === "tool" ? message.callId : message.role === "assistant" ? messageKey(message) : []
      );
    const kept = new Set(work(after));
    return work(before).every((item) => kept.has(item));
  }

  get #current(): Thread {
    if (!this.#threads.has(this.thread)) this.#threads.set(this.thread, { context: [], sent: 0 });
    return this.#threads.get(this.thread)!;
  }
}
