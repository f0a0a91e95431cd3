/** Makes an external agent's trajectory whole: each call gets its role and thread, and the history is put together. */
import { isUserTurn, type Message } from "../../agent/messages.ts";
import { groupBy } from "../../math/totals.ts";
import { isEncryptedSummary } from "../../models/protocols/encrypted_summary.ts";
import { typedText } from "../../text/typed_text.ts";
import { TrajectoryBuilder } from "../builder.ts";
import { EXTERNAL } from "../events.ts";
import type { Moment, Observations } from "../observations.ts";
import { type Exchange, isEchoOf, newMessagesOf, quotes, withRoles } from "../roles.ts";
import type { Call, Hash, HistoryEntry, Trajectory } from "../trajectory.ts";

export function fromRequests(recorded: Trajectory, seen: Observations): Trajectory {
  const known = { prompts: seen.prompts, answers: recorded.turns.map(({ printed }) => printed?.stdout ?? "") };
  const exchanges = withRoles(recorded.calls.filter(({ purpose }) => purpose === EXTERNAL), recorded, known);
  const builder = new HistoryBuilder(recorded, { exchanges, prompts: seen.prompts });
  const byCall = new Map(exchanges.map((exchange) => [exchange.call, exchange]));
  for (const call of recorded.calls) builder.place(call, byCall.get(call));
  builder.endThread();

  const { items, history, calls, rewrites } = builder.trajectory;
  const steps = calls.flatMap((call, index) => call.role === "agent" ? [{ call, index }] : []);
  // What changes before a turn's first request counts as its first step's.
  const stepAt = ({ calls, turn }: Moment): number => {
    const first = steps.findIndex(({ call }) => call.turn === turn);
    return Math.max(first, steps.findLastIndex(({ index }) => index < calls)) + 1;
  };
  const stepByMoment = new Map(
    [...new Set([...seen.changes, ...seen.touches])].map((moment) => [moment, stepAt(moment)]),
  );
  const startOf = (turn: number): number => builder.turnStarts.get(turn) ?? history.length;
  const positionOf = (text: string | undefined, turn: number): number | undefined => {
    const isCarrier = ({ item }: HistoryEntry, position: number): boolean =>
      position >= startOf(turn) && (items.get(item) as Message).content.includes(text!);
    const position = text === undefined ? -1 : history.findIndex(isCarrier);
    return position < 0 ? undefined : position;
  };
  const turns = recorded.turns.map((turn, index) => ({
    ...turn,
    position: positionOf(seen.prompts[index], index + 1) ?? startOf(index + 1),
  }));
  return {
    ...recorded,
    items,
    calls,
    history,
    rewrites,
    turns: seen.prompts.length > 0 ? turns : builder.trajectory.turns,
    changes: recorded.changes.map((change, index) => ({ ...change, step: stepByMoment.get(seen.changes[index]!)! })),
    touches: recorded.touches.map((touch, index) => ({ ...touch, step: stepByMoment.get(seen.touches[index]!)! })),
    deliveries: seen.rules.filter(({ turn }) => turn <= turns.length)
      .map(({ id, text, turn }) => ({ rule: id, position: positionOf(text, turn) ?? turns[turn - 1]!.position })),
    notices: recorded.notices.map((notice) => ({
      ...notice,
      position: calls[notice.calls]?.position ?? history.length,
    })),
  };
}

/** opencode gives its summary as the assistant's. Two protocols join that to the reply which it keeps after it. */
function markedAsSummary(message: Message, summary: string): Message[] {
  if (message.role === "system") return [message];
  const marked = (content: string): Message => ({ role: "user", kind: "summary", content });
  const text = message.content.trimStart();
  if (message.role !== "assistant" || !text.startsWith(summary)) return [marked(message.content)];
  const reply = { ...message, content: text.slice(summary.length).trimStart() };
  return reply.content || reply.calls.length > 0 ? [marked(summary), reply] : [marked(message.content)];
}

/** Goes through the calls in order. The history gets what each step added to the one before it. */
class HistoryBuilder extends TrajectoryBuilder {
  /** Where the history stood at each turn's first step. */
  readonly turnStarts = new Map<number, number>();
  readonly #summariesByStep: ReadonlyMap<Exchange | undefined, Exchange[]>;
  /** Each message that holds a summary, as one that is marked so, and then any reply that was joined to it. */
  readonly #asSummary = new Map<Message, Message[]>();
  readonly #subagents = new Map<Exchange, string>();
  #last: { readonly exchange: Exchange; readonly call: Call } | undefined;

  constructor(recorded: Trajectory, readonly known: { exchanges: readonly Exchange[]; prompts: readonly string[] }) {
    super();
    this.thread = "0";
    for (const [hash, item] of recorded.items) this.store(item, hash);
    this.#summariesByStep = groupBy(known.exchanges, ({ usedBy }) => usedBy);
  }

  place(call: Call, exchange: Exchange | undefined): void {
    if (exchange?.role === "agent") return this.#placeStep(exchange);
    // After the reply of the last step, which the next step adds.
    const position = this.#last ? this.trajectory.history.length + 1 : 0;
    const thread = exchange?.role === "subagent" ? this.#subagentThread(exchange) : this.thread;
    this.addCall({ ...call, ...exchange && { role: exchange.role, purpose: exchange.role }, position, thread });
  }

  /** Adds the last reply, which no later request of its thread holds. */
  endThread(): void {
    if (this.#last) this.#last.call.output = this.#append([this.#last.exchange.reply])[0]!;
    this.#last = undefined;
  }

  #placeStep(step: Exchange): void {
    const summaries = this.#summariesByStep.get(step) ?? [];
    const earlier = new Set(this.#last?.exchange.input);
    for (const message of newMessagesOf(step).filter((message) => message.role !== "tool" && !earlier.has(message))) {
      const summary = summaries.find(({ reply }) => quotes(message.content, reply.content));
      if (summary) this.#asSummary.set(message, markedAsSummary(message, summary.reply.content.trim()));
    }
    const last = this.#last;
    // The provider can also write one without a call of its own.
    const isSummaryHidden = !!last &&
      step.input.some((message) => isEncryptedSummary(message) && !earlier.has(message));
    const isSummarised = summaries.length > 0 || isSummaryHidden;
    const isSameThread = last && (step.parent || isSummarised || this.#isRewriteOf(last.exchange, step));
    if (!isSameThread) {
      this.endThread();
      this.thread = String(Number(this.thread) + 1);
    }
    const { turn } = step.call;
    // The last step's reply belongs to the turn before.
    if (!this.turnStarts.has(turn)) this.turnStarts.set(turn, this.trajectory.history.length + Number(!!isSameThread));
    const added = this.#append(isSameThread ? this.#addedSince(last.exchange, { step, summaries }) : step.input);
    if (isSameThread) last.call.output = added[0]!;
    const input = this.#marked(step.input).map((message) => this.store(message));
    const facts = { cause: "summary", isCompaction: true, at: step.call.at, ...isSummaryHidden && { isSummaryHidden } };
    if (isSummarised) this.rewrite(input, facts);
    else this.send(input);
    const { thread, context, trajectory: { history } } = this;
    const place = { thread, context, position: history.length, input: null };
    this.#last = { exchange: step, call: this.addCall({ ...step.call, role: "agent", purpose: "agent", ...place }) };
  }

  /** A step that continues no call is a new conversation, unless it comes in mid-turn or still holds an earlier prompt. */
  #isRewriteOf(last: Exchange, step: Exchange): boolean {
    const { prompts } = this.known;
    if (prompts.length === 0) return last.reply.calls.length > 0;
    // aider keeps its history as Markdown, which adds spaces to the end of each line.
    const trimmed = (text: string): string => text.split("\n").map((line) => line.trimEnd()).join("\n");
    const texts = step.input.map(({ content }) => trimmed(content));
    const holds = (prompt: string): boolean => texts.some((text) => text.includes(trimmed(prompt)));
    const own = prompts[step.call.turn - 1]!;
    return last.call.turn === step.call.turn ||
      prompts.slice(0, step.call.turn - 1).some((prompt) => !own.includes(prompt) && holds(prompt));
  }

  /** The last reply, and what followed it. After a compaction, only the request for the summary may still have its results. */
  #addedSince(last: Exchange, { step, summaries }: { step: Exchange; summaries: readonly Exchange[] }): Message[] {
    const fromReply = (input: readonly Message[]): Message[] => {
      const start = input.findLastIndex((message) => isEchoOf(last.reply, message));
      return start < 0 ? [] : input.slice(start);
    };
    const kept = step.parent === last ? fromReply(step.input) : [];
    if (kept.length > 0) return kept.flatMap((message) => this.#asSummary.get(message)?.slice(1) ?? message);
    const summarised = summaries.map(({ input }) => fromReply(input.slice(0, -1))).find(({ length }) => length > 0);
    const known = new Set([...last.input, ...summarised ?? []]);
    const prompt = last.call.turn === step.call.turn ? undefined : this.known.prompts[step.call.turn - 1];
    const isNew = (message: Message): boolean =>
      message.role === "tool" || (message.role === "user" && prompt !== undefined && message.content.includes(prompt));
    const others = step.input.filter((message) =>
      !known.has(message) && !this.#asSummary.has(message) && isNew(message)
    );
    return [...summarised ?? [last.reply], ...others];
  }

  /** Outside an experiment, only the requests show what the user typed. */
  #append(messages: readonly Message[]): Hash[] {
    return this.#marked(messages).map((message) => {
      const typed = this.known.prompts.length === 0 && isUserTurn(message) && typedText(message.content);
      if (typed) this.startTurn(typed);
      return this.add(message);
    });
  }

  #marked(messages: readonly Message[]): Message[] {
    return messages.flatMap((message) => this.#asSummary.get(message) ?? message);
  }

  #subagentThread(exchange: Exchange): string {
    const thread = (exchange.parent && this.#subagents.get(exchange.parent)) ??
      `subagent ${new Set(this.#subagents.values()).size + 1}`;
    this.#subagents.set(exchange, thread);
    return thread;
  }
}
