/** The agent's calls, each with how its input came about and what came of it. */
import type { AssistantMessage, ToolCall } from "../agent/messages.ts";
import { groupBy } from "../math/totals.ts";
import type { Touch } from "../sandbox/touches.ts";
import type { FileChange } from "../sandbox/workspace.ts";
import { type Call, type Hash, messageAt, messagesOf, type Trajectory } from "./trajectory.ts";

export interface Step {
  /** Counts from 1 over the episode. */
  readonly number: number;
  readonly call: Call;
  readonly input: readonly Hash[];
  /** What the history gained since the step before it in its thread. */
  readonly appended: readonly Hash[];
  /** Set if the input is not that step's input and `appended`. It is what the input would have been. */
  readonly rewrittenFrom: readonly Hash[] | undefined;
  /** The rewrite took work out of the context. A changed system prompt or clock does not. */
  readonly isCompacted: boolean;
  /** The compactions so far, this one included. */
  readonly compactions: number;
  readonly reply: AssistantMessage | undefined;
  /** Those of the reply, and those that subagents made before the next step. */
  readonly toolCalls: readonly ToolCall[];
  readonly changes: readonly FileChange[];
  readonly touches: readonly Touch[];
}

export function stepsOf(trajectory: Trajectory): Step[] {
  const changes = groupBy(trajectory.changes, ({ step }) => step);
  const touches = groupBy(trajectory.touches, ({ step }) => step);
  const lastInThread = new Map<string, Step>();
  const delegated = delegatedCalls(trajectory);
  let compactions = 0;
  return trajectory.calls.filter(({ role }) => role === "agent").map((call, index) => {
    const last = lastInThread.get(call.thread);
    const appended = trajectory.history.slice(last?.call.position, call.position)
      .filter(({ thread }) => thread === call.thread)
      .map(({ item }) => item);
    const extended = (last?.input ?? []).concat(appended);
    const input = call.input ?? extended;
    const rewrittenFrom = isSameList(extended, input) && !call.hints.isAfterSummary ? undefined : extended;
    const isCompacted = rewrittenFrom !== undefined &&
      isCompaction(call, { before: call.hints.cause ? extended : last?.input ?? [], trajectory });
    if (isCompacted) compactions++;
    const reply = call.output ? messageAt(trajectory, call.output) as AssistantMessage : undefined;
    const step = {
      number: index + 1,
      call,
      input,
      appended,
      rewrittenFrom,
      isCompacted,
      compactions,
      reply,
      toolCalls: [...reply?.calls ?? [], ...delegated.get(index + 1) ?? []],
      changes: changes.get(index + 1) ?? [],
      touches: touches.get(index + 1) ?? [],
    };
    lastInThread.set(call.thread, step);
    return step;
  });
}

/** By step. A single call of an external agent can be a subagent's too. A variant's side call only proposes. */
function delegatedCalls({ calls }: Trajectory): Map<number, ToolCall[]> {
  const found = new Map<number, ToolCall[]>();
  let steps = 0;
  for (const { role, purpose, reply } of calls) {
    if (role === "agent") steps++;
    if (role !== "subagent" && purpose !== "side") continue;
    const step = Math.max(1, steps);
    if (!found.has(step)) found.set(step, []);
    found.get(step)!.push(...reply?.message.calls ?? []);
  }
  return found;
}

/** Our own strategies rewrite only to compact. Another agent has compacted if it has a new summary, or dropped work. */
function isCompaction(
  { hints, input }: Call,
  { before, trajectory }: { before: readonly Hash[]; trajectory: Trajectory },
): boolean {
  if (hints.isAfterSummary) return true;
  if (hints.isRewind) return false;
  const withoutSystem = (hashes: readonly Hash[]): Hash[] =>
    hashes.filter((hash) => messageAt(trajectory, hash).role !== "system");
  if (hints.cause) return !isSameList(withoutSystem(before), withoutSystem(input!));
  const workOnlyIn = (one: readonly Hash[], other: readonly Hash[]): string[] =>
    messagesOf(trajectory, missingFrom(other, one)).flatMap((message) => {
      if (message.role === "assistant") return [wordsOf(message)];
      return message.role === "tool" ? [`${message.callId} ${message.content}`] : [];
    });
  const kept = new Set(workOnlyIn(input!, before));
  return workOnlyIn(before, input!).some((work) => !kept.has(work));
}

/** Identifies a reply without its reasoning, which a strategy may clear. */
export function wordsOf(reply: AssistantMessage): string {
  return JSON.stringify([reply.content, reply.calls.map(({ id }) => id)]);
}

/** Those of `wanted` that `list` lacks. */
export function missingFrom(list: readonly Hash[], wanted: readonly Hash[]): Hash[] {
  const present = new Set(list);
  return wanted.filter((hash) => !present.has(hash));
}

/** `null` is a list that is not known. */
export function isSameList(a: readonly Hash[] | null, b: readonly Hash[] | null): boolean {
  if (a === b) return true;
  return a !== null && b !== null && a.length === b.length && a.every((hash, index) => hash === b[index]);
}
