/**
 * What fills the context, and what each part cost. The provider's counts say how much a prompt grew, and our estimates
 * share that among the new messages. A call's hits are the start of its prompt, so the parts add up to the input bill.
 */
import type { Message, ToolCall } from "../agent/messages.ts";
import { estimateTokens } from "../agent/tokens.ts";
import { groupBy, total } from "../math/totals.ts";
import { costParts } from "../models/prices.ts";
import { MAX_TYPED_CHARACTERS } from "../rules/instructions.ts";
import { followsCompaction, promptSize, type Step } from "../trajectory/steps.ts";
import { type Call, type Hash, messageAt, type Trajectory } from "../trajectory/trajectory.ts";
import type { Analysis } from "./conversation.ts";
import { knownCost } from "./cost.ts";

/**
 * - `opening`: the system prompt, the tools, and what the agent adds before the first call, such as AGENTS.md.
 * - `output`: the agent's own text, reasoning and tool calls, as they are sent back.
 * - `pasted`: a message of the user's that is too long to have been typed.
 * - `added`: later text from the agent's program or a hook.
 * - `unlogged`: growth that the log's text is too short for, such as images, and tools that were loaded later.
 * - `other_calls`: the input of calls whose context the log lacks: for summaries, for titles, and of some subagents.
 */
export type PartKind =
  | "opening"
  | "results"
  | "output"
  | "typed"
  | "pasted"
  | "summaries"
  | "added"
  | "unlogged"
  | "other_calls";

export interface ContextPart {
  readonly kind: PartKind;
  /** For `results`, the tool that gave them. */
  readonly tool: string | null;
  /** Counted again in each call that sent them. */
  readonly tokens: number;
  /** Of the calls that have a list price. `null` if none has. */
  readonly cost_usd: number | null;
}

/** One message, or what stands in the prompt without one. */
export interface Piece {
  readonly kind: PartKind;
  readonly hash?: Hash | undefined;
  /** For a result, the call that it answers. */
  readonly toolCall?: ToolCall | undefined;
  /** The step that first sent it, and its size then. */
  readonly step?: Step | undefined;
  firstSize: number;
  size: number;
  /** Over all the calls that sent it. */
  calls: number;
  tokens: number;
  /** Never `null`, since a field that is always a number is much quicker to add to. */
  dollars: number;
  isPriced: boolean;
}

/** A tokenizer gives code up to about this many times our estimate. More growth than that is not in the log. */
const MAX_SCALE = 2;
const LARGE_RESULT_TOKENS = 1000;
/** For one conversation, and for all: a longer list of all would miss results that one conversation had no room for. */
export const MAX_RESULTS = 5;

/** Every piece that a call of this conversation paid for. */
export function piecesIn({ trajectory, steps, charges }: Analysis): Piece[] {
  const all: Piece[] = [];
  const unpaid = new Map(charges.filter(({ kind }) => kind !== "measurement").map((charge) => [charge.call, charge]));
  const pay = (call: Call, pieces: readonly Piece[]): void => {
    const charge = unpaid.get(call);
    if (charge) addCall(pieces, charge, trajectory);
    unpaid.delete(call);
  };
  const counted = steps.filter(({ call }) => call.reply?.usage.prompt);
  for (const thread of groupBy(counted, ({ call }) => call.thread).values()) {
    const prompt = new Prompt(trajectory, thread);
    for (const step of thread) pay(step.call, prompt.moveTo(step));
    for (const piece of prompt.made) all.push(piece);
  }
  for (const { call, usage } of unpaid.values()) {
    all.push(newPiece({ kind: "other_calls" }, usage.prompt ?? 0));
    pay(call, all.slice(-1));
  }
  return all.filter(({ tokens }) => tokens > 0);
}

export function partOf({ kind, toolCall, tokens, dollars, isPriced }: Piece): ContextPart {
  return {
    kind,
    tool: kind === "results" ? toolCall?.name ?? "unknown" : null,
    tokens,
    cost_usd: isPriced ? dollars : null,
  };
}

/** One for each kind and tool, the dearest first. */
export function addContextParts(parts: readonly ContextPart[]): ContextPart[] {
  const sums = [...groupBy(parts, ({ kind, tool }) => tool === null ? kind : `${kind} ${tool}`).values()].map(
    (same) => ({
      ...same[0]!,
      tokens: Math.round(total(same.map(({ tokens }) => tokens))!),
      cost_usd: knownCost(same).cost_usd,
    }),
  );
  return sums.sort((a, b) => (b.cost_usd ?? 0) - (a.cost_usd ?? 0) || b.tokens - a.tokens);
}

export function dearestResults(pieces: readonly Piece[]): Piece[] {
  const large = pieces.filter(({ kind, firstSize }) => kind === "results" && firstSize >= LARGE_RESULT_TOKENS);
  return large.sort((a, b) => b.dollars - a.dollars || b.firstSize - a.firstSize).slice(0, MAX_RESULTS);
}

function addCall(
  pieces: readonly Piece[],
  { model, usage }: Analysis["charges"][number],
  { models }: Trajectory,
): void {
  const cost = costParts(usage, models[model]?.prices ?? null);
  const hits = usage.cached ?? 0;
  const misses = (usage.prompt ?? 0) - hits;
  const hitRate = cost && hits > 0 ? cost.cached / hits : 0;
  const missRate = cost && misses > 0 ? (cost.fresh + cost.written) / misses : 0;
  let hitsLeft = hits;
  for (const piece of pieces) {
    const hit = Math.min(piece.size, hitsLeft);
    hitsLeft -= hit;
    piece.calls++;
    piece.tokens += piece.size;
    piece.dollars += hit * hitRate + (piece.size - hit) * missRate;
    piece.isPriced ||= cost !== null;
  }
}

/** The pieces of one thread's prompt, from step to step. Their sizes add up to the provider's count. */
class Prompt {
  readonly made: Piece[] = [];
  readonly #opening = this.#make({ kind: "opening" }, 0);
  readonly #byHash = new Map<Hash, Piece>();
  readonly #toolCalls = new Map<string, ToolCall>();
  /** Reasoning is often hidden, so a reply is at least as large as its count. */
  readonly #outputs = new Map<Hash | undefined, number>();
  /** An agent adds these again after a compaction. */
  readonly #openingNotes = new Set<string>();
  readonly #smallest: number;
  #pieces: Piece[] = [];
  #last: Step | undefined;

  constructor(readonly trajectory: Trajectory, steps: readonly Step[]) {
    this.#smallest = steps.reduce((least, step) => Math.min(least, promptSize(step)), Infinity);
  }

  moveTo(step: Step): readonly Piece[] {
    const { context, output, reply } = step.call;
    const last = this.#last?.call.context;
    const isExtended = last?.hashes === context.hashes;
    const madeBefore = this.made.length;
    // Clearing leaves the list of messages as it was, and so what stood between them stays too.
    const isCleared = step.rewrites.length > 0 && step.rewrites.every(({ cause }) => cause === "clear");
    const start = isExtended || (isCleared && last && last.length <= context.length) ? last!.length : 0;
    if (start === 0) this.#pieces = [this.#opening];
    const placed = new Set<Hash>();
    for (const hash of context.hashes.slice(start, context.length)) {
      // Two equal messages may have one hash, and are two pieces.
      const known = start === 0 && !placed.has(hash) ? this.#byHash.get(hash) : undefined;
      // A compaction writes its notes anew. Only some sources show that one is the same as before.
      const isKept = known && !(known.kind === "added" && followsCompaction(step));
      this.#pieces.push(isKept ? known : this.#pieceFor(hash, step));
      placed.add(hash);
    }
    const fresh = this.made.slice(madeBefore);
    this.#fit(step, { fresh, kept: start > 0 ? promptSize(this.#last!) : sizeOf(this.#pieces) - sizeOf(fresh) });
    this.#outputs.set(output, reply!.usage.output ?? 0);
    this.#last = step;
    return this.#pieces;
  }

  #pieceFor(hash: Hash, step: Step): Piece {
    const message = messageAt(this.trajectory, hash);
    if (message.role === "assistant") { for (const call of message.calls) this.#toolCalls.set(call.id, call); }
    const toolCall = message.role === "tool" ? this.#toolCalls.get(message.callId) : undefined;
    const isNote = kindOf(message) === "added";
    if (isNote && !this.#last) this.#openingNotes.add(message.content);
    const kind = isNote && this.#openingNotes.has(message.content) ? "opening" : kindOf(message);
    const size = Math.max(estimateTokens([message]), this.#outputs.get(hash) ?? 0);
    const piece = this.#make({ kind, hash, toolCall, step }, size);
    this.#byHash.set(hash, piece);
    return piece;
  }

  /** `fresh` are the pieces that no earlier step sent. They still have our estimates. `kept` is the size of the others. */
  #fit(step: Step, { fresh, kept }: { fresh: readonly Piece[]; kept: number }): void {
    const prompt = promptSize(step);
    const estimate = sizeOf(fresh);
    if (!this.#last) {
      const fixed = sizeOf(fresh.filter(({ kind }) => kind === "opening"));
      this.#opening.size = Math.max(0, Math.min(prompt - estimate, this.#smallest - fixed));
    }
    const growth = prompt - (this.#last ? kept : this.#opening.size);
    // Where there is room for it, a reply keeps the size that the provider counted.
    const counted = fresh.filter(({ hash, size }) => size === this.#outputs.get(hash));
    const exact = sizeOf(counted) < growth ? counted : [];
    const rest = growth - sizeOf(exact) - MAX_SCALE * (estimate - sizeOf(exact));
    if (growth > 0) resize(fresh.filter((piece) => !exact.includes(piece)), growth - sizeOf(exact) - Math.max(0, rest));
    else this.#shrink(step, estimate - growth);
    for (const piece of fresh) piece.firstSize = piece.size;
    if (rest <= 0) return;
    const hasHiddenSummary = step.rewrites.some(({ isSummaryHidden }) => isSummaryHidden);
    this.#pieces.push(this.#make({ kind: hasHiddenSummary ? "summaries" : "unlogged" }, rest));
  }

  /** The log does not say what went. It is taken from what most likely did, and from the opening prompt last. */
  #shrink({ rewrites }: Step, excess: number): void {
    const likely = rewrites.some(({ cause }) => cause === "clear") ? "results" : "output";
    const groups = [
      this.#pieces.filter(({ kind }) => kind === likely),
      this.#pieces.filter(({ kind }) => kind !== "opening"),
      this.#pieces,
    ];
    const group = groups.find((pieces) => sizeOf(pieces) > excess) ?? this.#pieces;
    resize(group, sizeOf(group) - excess);
  }

  #make(about: Pick<Piece, "kind" | "hash" | "toolCall" | "step">, size: number): Piece {
    this.made.push(newPiece(about, size));
    return this.made.at(-1)!;
  }
}

function newPiece(
  { kind, hash, toolCall, step }: Pick<Piece, "kind" | "hash" | "toolCall" | "step">,
  size: number,
): Piece {
  return { kind, hash, toolCall, step, firstSize: size, size, calls: 0, tokens: 0, dollars: 0, isPriced: false };
}

function kindOf(message: Message): PartKind {
  if (message.role !== "user") {
    return ({ system: "opening", assistant: "output", tool: "results" } as const)[message.role];
  }
  if (message.kind) return message.kind === "summary" ? "summaries" : "added";
  return message.content.length > MAX_TYPED_CHARACTERS ? "pasted" : "typed";
}

function sizeOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, { size }) => sum + size, 0);
}

function resize(pieces: readonly Piece[], size: number): void {
  const scale = size / sizeOf(pieces);
  for (const piece of pieces) piece.size *= scale;
}
