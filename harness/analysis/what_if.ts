/**
 * What a logged conversation would have cost with another budget, cache lifetime or price. The model: each call adds what it
 * added in the log, and the last prompt is a hit unless the cache has expired, the model has changed, or it was compacted.
 */
import { groupBy } from "../math/totals.ts";
import type { PriceList } from "../models/endpoint.ts";
import { costParts, type Prices, withTier } from "../models/prices.ts";
import { type CountedStep, LIFETIMES, modelsWithCache } from "./counted_steps.ts";

export interface Scenario {
  /** Compact above this many tokens, in place of the logged compactions. */
  readonly budget?: number;
  /** In seconds, at a provider that bills for writes. */
  readonly lifetime?: number;
  /** In place of every model's own. */
  readonly prices?: Prices;
  /** Leaves out the calls that write summaries, as the steps of a log do. */
  readonly withoutSummaries?: boolean;
}

const SUMMARY_TOKENS = 2500;
/** The recent messages that pi and Codex keep. Claude Code reads about as much again. */
const KEPT_TOKENS = 20_000;
/** A budget that a compaction would nearly fill again is raised to leave this much room. */
const MIN_ROOM = 10_000;

/** Counts only the steps that have a price and a count of cache hits, so that every scenario covers the same ones. */
export function isReplayable({ call, usage }: CountedStep, models: PriceList): boolean {
  return !call.hints.isCopy && usage.cached !== null && models[call.model]!.prices !== null;
}

export function costIf(
  steps: readonly CountedStep[],
  { scenario, models }: { scenario: Scenario; models: PriceList },
): number {
  const cachingModels = modelsWithCache(steps);
  const writingModels = new Set(steps.filter(({ usage }) => usage.written).map(({ call }) => call.model));
  let dollars = 0;
  for (const thread of groupBy(steps, ({ call }) => call.thread).values()) {
    // The smallest prompt stands for the system prompt and the tools.
    const fixed = thread.reduce((least, { usage }) => Math.min(least, usage.prompt), Infinity);
    let sent = 0;
    for (const step of thread) {
      const { call, usage, last } = step;
      const { prompt, isCompacted } = nextPrompt(step, { sent, fixed, budget: scenario.budget });
      const prices = scenario.prices ?? models[call.model]!.prices!;
      if (isReplayable(step, models)) {
        const writes = scenario.prices ? prices.written !== undefined : writingModels.has(call.model);
        const lifetimeOf = (logged: CountedStep): number =>
          !writes ? LIFETIMES.unbilled : scenario.lifetime ?? logged.lifetimeSeconds;
        const isWarm = last && cachingModels.has(call.model) && call.model === last.call.model &&
          (step.idleSeconds ?? 0) <= lifetimeOf(last);
        const hit = isWarm ? Math.min(isCompacted ? fixed : sent, prompt) : 0;
        const price = (prompt: number, cached: number, output: number): number => {
          const written = writes ? prompt - cached : 0;
          const written_1h = lifetimeOf(step) === LIFETIMES.long ? written : 0;
          const parts = costParts(withTier({ prompt, cached, written, written_1h, output }, prices), prices)!;
          return parts.fresh + parts.cached + parts.written + parts.output;
        };
        if (isCompacted && !scenario.withoutSummaries) dollars += price(sent, isWarm ? sent : 0, SUMMARY_TOKENS);
        dollars += price(prompt, last ? hit : Math.min(usage.cached!, prompt), usage.output);
      }
      sent = prompt;
    }
  }
  return dollars;
}

function nextPrompt(
  { usage, last, isAfterCompaction }: CountedStep,
  { sent, fixed, budget }: { sent: number; fixed: number; budget: number | undefined },
): { prompt: number; isCompacted: boolean } {
  if (!last || budget === undefined) {
    return { prompt: usage.prompt, isCompacted: isAfterCompaction && last !== undefined };
  }
  const growth = isAfterCompaction ? 0 : usage.prompt - last.usage.prompt;
  const prompt = Math.max(fixed, sent + growth);
  const compacted = fixed + SUMMARY_TOKENS + KEPT_TOKENS;
  const isCompacted = prompt > Math.max(budget, compacted + MIN_ROOM);
  return { prompt: isCompacted ? compacted : prompt, isCompacted };
}
