/** The agent's calls, each with how its input came about and what came of it. */
import type { AssistantMessage, ToolCall } from "../agent/messages.ts";
import { groupBy } from "../math/totals.ts";
import type { Touch } from "../sandbox/touches.ts";
import type { FileChange } from "../sandbox/workspace.ts";
import { type Call, messageAt, type Rewrite, type Trajectory } from "./trajectory.ts";

export interface Step {
  /** Counts from 1 over the conversation. */
  readonly number: number;
  /** Its number among the steps that a model answered. For any other step, that of the next one. */
  readonly answered: number;
  readonly call: Call;
  /** The latest step of its thread that a model answered. */
  readonly last: Step | undefined;
  /** Those of its thread since `last`. */
  readonly rewrites: readonly Rewrite[];
  /** The latest of them, if it came after every earlier step. */
  readonly rewrite: Rewrite | undefined;
  /** The compactions so far. */
  readonly compactions: number;
  /** Since `last`, or since a call that kept its cache warm. `null` where the source has no times. */
  readonly pauseSeconds: number | null;
  readonly reply: AssistantMessage | undefined;
  /** Those of the reply, and those that subagents made before the next step. */
  readonly toolCalls: readonly ToolCall[];
  readonly changes: readonly FileChange[];
  readonly touches: readonly Touch[];
}

/** The purpose of a call that only keeps the provider's cache from expiring. */
export const CACHE_WARMING = "cache_warm";

interface Thread {
  last?: Step;
  usedAt?: number | undefined;
  rewrites: Rewrite[];
  latest?: Rewrite | undefined;
}

export function stepsOf(trajectory: Trajectory): Step[] {
  const changes = groupBy(trajectory.changes, ({ step }) => step);
  const touches = groupBy(trajectory.touches, ({ step }) => step);
  const rewrites = groupBy(trajectory.rewrites, ({ calls }) => calls);
  const threads = new Map<string, Thread>();
  const threadNamed = (name: string): Thread => threads.get(name) ?? threads.set(name, { rewrites: [] }).get(name)!;
  const steps: Step[] = [];
  let toolCalls: ToolCall[] = [];
  let compactions = 0;
  let answered = 1;
  for (const [index, call] of trajectory.calls.entries()) {
    for (const rewrite of rewrites.get(index) ?? []) {
      const thread = threadNamed(rewrite.thread);
      thread.rewrites = [...thread.rewrites, rewrite];
      thread.latest = rewrite;
      if (rewrite.isCompaction) compactions++;
    }
    const thread = threadNamed(call.thread);
    if (call.purpose === CACHE_WARMING) thread.usedAt = call.at;
    // A single call of an external agent can be a subagent's too. A variant's side call only proposes.
    if (call.role === "subagent" || call.purpose === "side") toolCalls.push(...call.reply?.message.calls ?? []);
    if (call.role !== "agent") continue;

    const number = steps.length + 1;
    const reply = call.output ? messageAt(trajectory, call.output) as AssistantMessage : undefined;
    const hasTimes = call.at !== undefined && thread.usedAt !== undefined;
    toolCalls = [...number === 1 ? toolCalls : [], ...reply?.calls ?? []];
    const step = {
      number,
      answered,
      call,
      last: thread.last,
      rewrites: thread.rewrites,
      rewrite: thread.latest,
      compactions,
      pauseSeconds: hasTimes ? Math.round((call.at - thread.usedAt!) / 1000) : null,
      reply,
      toolCalls,
      changes: changes.get(number) ?? [],
      touches: touches.get(number) ?? [],
    };
    steps.push(step);
    thread.latest = undefined;
    if (!call.reply) continue;
    threads.set(call.thread, { last: step, usedAt: call.at, rewrites: [] });
    answered++;
  }
  return steps;
}

/** Whether its context was compacted since the last step that a model answered. */
export function followsCompaction({ rewrites }: Step): boolean {
  return rewrites.some(({ isCompaction }) => isCompaction);
}

/** By the provider's count, or 0. A model must have answered the step. */
export function promptSize({ call }: Step): number {
  return call.reply!.usage.prompt ?? 0;
}
