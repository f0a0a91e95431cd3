/** The agent's calls, each with how its input came about and what came of it. */
import type { AssistantMessage } from "../agent/messages.ts";
import { groupBy } from "../math/totals.ts";
import type { Touch } from "../sandbox/touches.ts";
import type { FileChange } from "../sandbox/workspace.ts";
import { type Call, type Hash, messageAt, type Trajectory } from "../trajectory/trajectory.ts";

export interface Step {
  /** Counts from 1 over the episode. */
  readonly number: number;
  readonly call: Call;
  readonly input: readonly Hash[];
  /** What the history gained since the step before it in its thread. */
  readonly appended: readonly Hash[];
  /** Set if the input is not that step's input and `appended`. It is what the input would have been. */
  readonly rewrittenFrom: readonly Hash[] | undefined;
  /** The rewrite changed more than the system prompt. */
  readonly isCompacted: boolean;
  /** The compactions so far, this one included. */
  readonly compactions: number;
  readonly reply: AssistantMessage | undefined;
  readonly changes: readonly FileChange[];
  readonly touches: readonly Touch[];
}

export function stepsOf(trajectory: Trajectory): Step[] {
  const changes = groupBy(trajectory.changes, ({ step }) => step);
  const touches = groupBy(trajectory.touches, ({ step }) => step);
  const withoutSystem = (input: readonly Hash[]): Hash[] =>
    input.filter((hash) => messageAt(trajectory, hash).role !== "system");
  const lastInThread = new Map<string, Step>();
  let compactions = 0;
  return trajectory.calls.filter(({ role }) => role === "agent").map((call, index) => {
    const last = lastInThread.get(call.thread);
    const appended = trajectory.history.slice(last?.call.position, call.position)
      .filter(({ thread }) => thread === call.thread)
      .map(({ item }) => item);
    const extended = (last?.input ?? []).concat(appended);
    const input = call.input ?? extended;
    const rewrittenFrom = isSameList(extended, input) ? undefined : extended;
    const isCompacted = rewrittenFrom !== undefined && !isSameList(withoutSystem(extended), withoutSystem(input));
    if (isCompacted) compactions++;
    const step = {
      number: index + 1,
      call,
      input,
      appended,
      rewrittenFrom,
      isCompacted,
      compactions,
      reply: call.output ? messageAt(trajectory, call.output) as AssistantMessage : undefined,
      changes: changes.get(index + 1) ?? [],
      touches: touches.get(index + 1) ?? [],
    };
    lastInThread.set(call.thread, step);
    return step;
  });
}

/** `null` is a list that is not known. */
export function isSameList(a: readonly Hash[] | null, b: readonly Hash[] | null): boolean {
  if (a === b) return true;
  return a !== null && b !== null && a.length === b.length && a.every((hash, index) => hash === b[index]);
}
