/** Cache breaks from the provider's counts alone, for a log, which does not hold what was sent. */
import type { Prices } from "../models/prices.ts";
import type { Trajectory } from "../trajectory/trajectory.ts";
import { missCost } from "./cache_breaks.ts";
import { type CountedStep, LIFETIMES, modelsWithCache } from "./counted_steps.ts";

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

/** Providers cache in blocks, so a little is always missed. */
const TOLERANCE = 1024;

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
