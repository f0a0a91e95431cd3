/**
 * What a logged conversation would have cost with another budget, cache lifetime or price. The model: each call adds what it
 * added in the log, and the last prompt is a hit unless the cache has expired, the model has changed, or it was compacted.
 */
import { groupBy } from "../math/totals.ts";
import type { ModelId, PriceList } from "../models/endpoint.ts";
import { costParts, type Prices, sumOfParts, withTier } from "../models/prices.ts";
import { followsCompaction, promptSize, type Step } from "../trajectory/steps.ts";
import { Caches, documentedLifetime, hasLifetimeSetting, ONE_HOUR } from "./cache_lifetime.ts";

export interface Scenario {
  /** Compact above this many tokens, in place of the logged compactions. */
  readonly budget?: number;
  /** In seconds, for the models that have such a setting. */
  readonly lifetime?: number;
  /** In place of every model's own. */
  readonly prices?: Prices;
  /** The model that has those prices. Its cache takes the place of theirs. */
  readonly model?: ModelId;
  /** Leaves out the calls that write summaries, as the steps of a log do. */
  readonly withoutSummaries?: boolean;
  /** As if every call had come at once after the last. */
  readonly withoutPauses?: boolean;
  /** The tokens of files that are read again after each compaction at `budget`. */
  readonly readAgain?: number;
}

export interface Outcome {
  readonly cost_usd: number;
  /** Those before a step that is priced. */
  readonly compactions: number;
  /** Those of them that left so little room that the budget was raised. */
  readonly cramped: number;
}

const SUMMARY_TOKENS = 2500;
/** The recent messages that pi and Codex keep. Claude Code reads about as much again. */
const KEPT_TOKENS = 20_000;
/** A budget that a compaction would nearly fill again is raised to leave this much room. */
const MIN_ROOM = 10_000;

/** One conversation, ready to be priced under each scenario. */
export class Replay {
  /** Only the steps that have a price and all their counts are priced, so that every scenario covers the same ones. */
  readonly priced: ReadonlySet<Step>;
  readonly #threads: readonly Step[][];
  readonly #caches: Caches;

  constructor(steps: readonly Step[], readonly models: PriceList) {
    const counted = steps.filter(({ call }) => call.reply?.usage.prompt);
    const isPriced = ({ call: { isCopy, model, reply } }: Step): boolean =>
      !isCopy && reply!.usage.cached !== null && reply!.usage.output !== null && !!models[model]?.prices;
    this.priced = new Set(counted.filter(isPriced));
    this.#threads = [...groupBy(counted, ({ call }) => call.thread).values()];
    this.#caches = new Caches(counted);
  }

  run(scenario: Scenario): Outcome {
    const { budget, readAgain = 0 } = scenario;
    let [dollars, compactions, cramped] = [0, 0, 0];
    for (const thread of this.#threads) {
      // The smallest prompt stands for the system prompt and the tools.
      const fixed = thread.reduce((least, step) => Math.min(least, promptSize(step)), Infinity);
      let sent = 0;
      for (const step of thread) {
        const { prompt, isCompacted } = nextPrompt(step, { sent, fixed, budget, readAgain });
        if (this.priced.has(step)) {
          const { cached, output } = step.call.reply!.usage;
          const warm = this.#isWarm(step, scenario) ? sent : 0;
          const hit = step.last ? Math.min(warm, isCompacted ? fixed : sent) : cached!;
          if (isCompacted) compactions++;
          if (isCompacted && prompt + MIN_ROOM > (budget ?? Infinity)) cramped++;
          if (isCompacted && !scenario.withoutSummaries) {
            dollars += this.#price(step, scenario, { prompt: sent, cached: warm, output: SUMMARY_TOKENS });
          }
          dollars += this.#price(step, scenario, { prompt, cached: Math.min(hit, prompt), output: output! });
        }
        sent = prompt;
      }
    }
    return { cost_usd: dollars, compactions, cramped };
  }

  #isWarm(step: Step, { lifetime, model, withoutPauses }: Scenario): boolean {
    const { call, last } = step;
    if (!last || call.model !== last.call.model || !this.#caches.isUsed(call.model)) return false;
    if (withoutPauses) return true;
    const pause = step.pauseSeconds ?? 0;
    if (model) return pause <= documentedLifetime(model);
    const asLogged = !this.#caches.hasExpired(step);
    if (!lifetime || !hasLifetimeSetting(call.model)) return asLogged;
    return pause <= lifetime || (asLogged && lifetime >= this.#caches.promised(last));
  }

  #price(step: Step, scenario: Scenario, counts: Record<"prompt" | "cached" | "output", number>): number {
    const { model } = step.call;
    const { prompt, cached, output } = counts;
    const prices = scenario.prices ?? this.models[model]!.prices!;
    const writes = scenario.prices ? prices.written !== undefined : this.#caches.billsWrites(model);
    const written = writes ? prompt - cached : 0;
    const isForAnHour = hasLifetimeSetting(model) && (scenario.lifetime ?? this.#caches.promised(step)) === ONE_HOUR;
    const usage = withTier({ prompt, cached, written, written_1h: isForAnHour ? written : 0, output }, prices);
    return sumOfParts(costParts(usage, prices)!);
  }
}

function nextPrompt(
  step: Step,
  { sent, fixed, budget, readAgain }: Record<"sent" | "fixed" | "readAgain", number> & { budget: number | undefined },
): { prompt: number; isCompacted: boolean } {
  const { last } = step;
  if (!last || budget === undefined) {
    return { prompt: promptSize(step), isCompacted: !!last && followsCompaction(step) };
  }
  const growth = followsCompaction(step) ? 0 : promptSize(step) - promptSize(last);
  const prompt = Math.max(fixed, sent + growth);
  const compacted = fixed + SUMMARY_TOKENS + KEPT_TOKENS + readAgain;
  const isCompacted = prompt > Math.max(budget, compacted + MIN_ROOM);
  return { prompt: isCompacted ? compacted : prompt, isCompacted };
}
