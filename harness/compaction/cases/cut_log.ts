/** Cuts a logged conversation into cases. */
import type { Message } from "../../agent/messages.ts";
import { estimateTokens } from "../../agent/tokens.ts";
import type { Incident } from "../../analysis/incident.ts";
import { typedText } from "../../text/typed_text.ts";
import { branchAt, endOf } from "../../trajectory/branch.ts";
import { pairedMessages } from "../../trajectory/context.ts";
import { stepsOf } from "../../trajectory/steps.ts";
import { type Hash, messageAt, type Moment, type Rewrite, type Trajectory } from "../../trajectory/trajectory.ts";
import { type CutConversation, NEXT_CALLS } from "./case.ts";

export interface Cuts {
  /** The history's positions that are part of the conversation, in order. */
  readonly positions: readonly number[];
  readonly cuts: readonly { readonly position: number; readonly compaction?: Rewrite }[];
}

const MIN_LOGGED_SHARE = 0.25;

/**
 * At each compaction of the line that the user stayed on. A conversation with none is cut at `budget`, and again each time
 * that it has grown by half of that, as an arm that compacts to half would be.
 */
export function findCuts(trajectory: Trajectory, budget: number): Cuts {
  const { positions, compactions } = mainLine(trajectory, endOf(trajectory));
  if (compactions.length > 0) return { positions, cuts: compactions.map(loggedCut) };
  const steps = trajectory.calls.filter(({ role, reply }) => role === "agent" && reply);
  const prompts = new Map(steps.map(({ position, reply }) => [position, reply!.usage.prompt ?? 0]));
  const cuts: { position: number }[] = [];
  let [estimated, estimatedAtCut, limit] = [0, 0, budget];
  for (const position of positions) {
    const message = messageAt(trajectory, trajectory.history[position]!.item);
    const size = Math.max(estimated, prompts.get(position) ?? 0);
    // The provider also counts what a log lacks, such as the agent's own prompt. A case needs enough that the log has.
    const hasEnough = estimated - estimatedAtCut >= budget * MIN_LOGGED_SHARE;
    if (message.role === "assistant" && size >= limit && hasEnough) {
      cuts.push({ position });
      [estimatedAtCut, limit] = [estimated, size + budget / 2];
    }
    estimated += estimateTokens([message]);
  }
  return { positions, cuts };
}

/** The compactions before the incident. If none came after the instruction, there is one cut, just before the incident. */
export function cutsBefore(trajectory: Trajectory, { call, given_turn, kind, turn }: Incident): Cuts {
  const step = stepsOf(trajectory).find(({ answered, call: { reply } }) => reply && answered === call);
  const position = kind === "repeated" ? trajectory.turns[turn - 1]!.position : step!.call.position;
  const rewrites = trajectory.rewrites.filter((rewrite) => rewrite.position <= position).length;
  const { positions, compactions } = mainLine(trajectory, { position, rewrites });
  const later = mainLine(trajectory, endOf(trajectory)).positions.filter((other) => other >= position);
  const given = given_turn === null ? -1 : trajectory.turns[given_turn - 1]!.position;
  const isCompacted = compactions.some((compaction) => compaction.position > given);
  return { positions: [...positions, ...later], cuts: isCompacted ? compactions.map(loggedCut) : [{ position }] };
}

function loggedCut(compaction: Rewrite): Cuts["cuts"][number] {
  return { position: compaction.position, compaction };
}

/** A subagent's conversation has nothing that the user typed, so it is empty. */
function mainLine(trajectory: Trajectory, moment: Moment): { positions: number[]; compactions: Rewrite[] } {
  const { history, turns } = trajectory;
  const thread = history[turns[0]?.position ?? -1]?.thread;
  const { positions, compactions } = branchAt(trajectory, moment);
  return {
    positions: positions.filter((position) => history[position]!.thread === thread),
    compactions: compactions.filter((compaction) => compaction.thread === thread),
  };
}

/** `trajectory` must have been loaded whole. */
export function cutConversation(trajectory: Trajectory, { positions, cuts }: Cuts, agent: string): CutConversation {
  const { history, turns } = trajectory;
  const typed = new Map(turns.map(({ position, text }) => [messageAt(trajectory, history[position]!.item), text]));
  const portable = (hashes: readonly Hash[]): Message[] =>
    pairedMessages(trajectory, hashes).flatMap((message) => asPortable(message, typed.get(message)));
  const between = (from: number, to: number): Message[] =>
    portable(positions.filter((position) => position >= from && position < to).map((at) => history[at]!.item));
  const cases = cuts.map(({ position, compaction }, index) => ({
    messages: between(cuts[index - 1]?.position ?? 0, position),
    logged: compaction && { messages: portable(compaction.after), isSummaryHidden: !!compaction.isSummaryHidden },
  }));
  return { agent, mustKeep: [], cases, after: firstCalls(between(cuts.at(-1)!.position, Infinity)) };
}

/** Another model can be sent it: it has no reasoning, and what the agent added to a typed message stands apart. */
function asPortable(message: Message, known: string | undefined): Message[] {
  const { role, content } = message;
  if (role === "system") return [];
  if (role === "tool") return [{ role, callId: message.callId, ok: message.ok, content }];
  if (role === "assistant") {
    const calls = message.calls.map(({ id, name, arguments: text }) => ({ id, name, arguments: text }));
    return content || calls.length > 0 ? [{ role, content, reasoning: "", calls }] : [];
  }
  if (message.kind) return [message];
  const typed = known ?? typedText(content);
  const added = content.replace(typed, "").trim();
  return [
    ...added ? [{ role, kind: "note", content: added } as const] : [],
    ...typed ? [{ role, content: typed }] : [],
  ];
}

/** No score reads their results, so those are left empty. */
function firstCalls(messages: readonly Message[]): Message[] {
  const first: Message[] = [];
  let calls = 0;
  for (const message of messages) {
    if (calls >= NEXT_CALLS && message.role !== "tool") break;
    if (message.role === "assistant") calls += message.calls.length;
    first.push(message.role === "tool" ? { ...message, content: "" } : message);
  }
  return first;
}
