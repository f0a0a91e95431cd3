/** The steps that have token counts, thread by thread. */
import type { Usage } from "../agent/seams.ts";
import type { ModelId } from "../models/endpoint.ts";
import type { Step } from "../trajectory/steps.ts";
import type { Call } from "../trajectory/trajectory.ts";

/** A step with its token counts, and what happened to its thread since the one before. */
export interface CountedStep {
  readonly call: Call;
  readonly usage: Usage & { readonly prompt: number; readonly output: number };
  readonly number: number;
  readonly last: CountedStep | undefined;
  readonly isAfterCompaction: boolean;
  readonly idleSeconds: number | null;
  /** How long the cache keeps what this call sent. */
  readonly lifetimeSeconds: number;
}

/** A provider that does not bill for writes promises no time. In public logs, OpenAI's cache mostly lasted 10 minutes. */
export const LIFETIMES = { short: 300, long: 3600, unbilled: 600 };

export function countedSteps(steps: readonly Step[]): CountedStep[] {
  const counted: CountedStep[] = [];
  const lastInThread = new Map<string, CountedStep>();
  const compactedThreads = new Set<string>();
  for (const { call, isCompacted } of steps) {
    if (isCompacted) compactedThreads.add(call.thread);
    if (!call.reply) continue;
    const usage = call.reply.usage as CountedStep["usage"];
    const last = lastInThread.get(call.thread);
    const hasTimes = last?.call.at !== undefined && call.at !== undefined;
    const writtenFor = usage.written_1h ? LIFETIMES.long : LIFETIMES.short;
    counted.push({
      call,
      usage,
      number: counted.length + 1,
      last,
      isAfterCompaction: compactedThreads.delete(call.thread),
      idleSeconds: hasTimes ? Math.round((call.at - last.call.at!) / 1000) : null,
      lifetimeSeconds: usage.written ? writtenFor : last?.lifetimeSeconds ?? LIFETIMES.unbilled,
    });
    lastInThread.set(call.thread, counted.at(-1)!);
  }
  return counted;
}

/** A model that never had a hit or a write has no cache to break. */
export function modelsWithCache(steps: readonly CountedStep[]): Set<ModelId> {
  return new Set(steps.filter(({ usage }) => usage.cached || usage.written).map(({ call }) => call.model));
}

/** The last counted step of its thread before `call`, and the first from `call` on. */
export function countedAround(
  call: Call,
  counted: readonly CountedStep[],
): { before: CountedStep | undefined; after: CountedStep | undefined } {
  const inThread = counted.filter((step) => step.call.thread === call.thread);
  return {
    before: inThread.findLast((step) => step.call.position < call.position),
    after: inThread.find((step) => step.call.position >= call.position),
  };
}
