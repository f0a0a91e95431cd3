/** Cache breaks from the provider's counts alone, for a log, which does not hold what was sent. */
import type { Usage } from "../agent/seams.ts";
import type { ModelId } from "../models/endpoint.ts";
import type { Prices } from "../models/prices.ts";
import type { Call, Trajectory } from "../trajectory/trajectory.ts";
import { missCost } from "./cache_breaks.ts";
import type { Step } from "./steps.ts";

export type LikelyCause = "compaction" | "model switch" | "tools or system prompt" | "idle" | "unknown";

export interface ReportedBreak {
  /** The call's number among those that have token counts, from 1. */
  readonly call: number;
  readonly cause: LikelyCause;
  /** Tokens that the call before had sent, and that missed the cache. */
  readonly tokens: number;
  /** Since the call before. */
  readonly idle_seconds: number | null;
  /** What they cost more than a hit. */
  readonly cost_usd: number | null;
}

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

/** Providers cache in blocks, so a little is always missed. */
const TOLERANCE = 1024;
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

export function reportedBreaksOf(
  steps: readonly CountedStep[],
  { models }: Pick<Trajectory, "models">,
): ReportedBreak[] {
  const cachingModels = modelsWithCache(steps);
  return steps.flatMap((step) => {
    const { call, usage: { prompt, cached, written, written_1h }, last } = step;
    if (!last || cached === null || call.hints.isCopy || !cachingModels.has(call.model)) return [];
    const tokens = Math.min(last.usage.prompt, prompt) - cached;
    if (tokens <= TOLERANCE) return [];
    const listed = models[call.model]!.prices;
    // A call that wrote nothing paid the plain price for what it missed.
    const prices = listed && !written ? withoutWritePrice(listed) : listed;
    const cost_usd = prices && missCost({ tokens, prompt, one_hour: Boolean(written_1h) }, prices);
    return { call: step.number, cause: likelyCause(step), tokens, idle_seconds: step.idleSeconds, cost_usd };
  });
}

function withoutWritePrice(prices: Prices): Prices {
  return { ...prices, written: undefined, long: prices.long && { ...prices.long, written: undefined } };
}

function likelyCause({ call, last, isAfterCompaction, idleSeconds }: CountedStep): LikelyCause {
  if (isAfterCompaction || call.hints.missReason === "compaction") return "compaction";
  if (call.model !== last!.call.model) return "model switch";
  if ((idleSeconds ?? 0) > earliestExpiry(last!)) return "idle";
  return call.hints.missReason ?? "unknown";
}

/** Where no time is promised, entries start to go after five minutes. */
function earliestExpiry({ lifetimeSeconds }: CountedStep): number {
  return lifetimeSeconds === LIFETIMES.unbilled ? LIFETIMES.short : lifetimeSeconds;
}
