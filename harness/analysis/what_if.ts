/**
 * What a logged conversation would have cost with another budget, cache lifetime or price. The model: each call adds what it
 * added in the log, and the last prompt is a hit unless the cache has expired, the model has changed, or it was compacted.
 */
import type { Usage } from "../agent/seams.ts";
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

/** What every scenario asks of a step. It is worked out once, since a conversation is replayed about twenty times. */
interface ReplayedStep {
  readonly isPriced: boolean;
  readonly isFirst: boolean;
  readonly isAfterCompaction: boolean;
  readonly usage: Usage;
  /** Tokens that were added since the last step. */
  readonly growth: number;
  readonly prices: Prices | null;
  readonly billsWrites: boolean;
  /** The last step had the same model, and that has a cache. */
  readonly sharesCache: boolean;
  readonly hasExpired: boolean;
  readonly hasLifetimeSetting: boolean;
  /** In seconds: since the last step, and how long the cache was to keep that step and this one. */
  readonly pause: number;
  readonly lastLifetime: number;
  readonly lifetime: number;
}

/** One conversation, ready to be priced under each scenario. */
export class Replay {
  /** Only the steps that have a price and all their counts are priced, so that every scenario covers the same ones. */
  readonly priced: ReadonlySet<Step>;
  readonly #threads: readonly ReplayedStep[][];

  constructor(steps: readonly Step[], readonly models: PriceList) {
    const counted = steps.filter(({ call }) => call.reply?.usage.prompt);
    const isPriced = ({ call: { isCopy, model, reply } }: Step): boolean =>
      !isCopy && reply!.usage.cached !== null && reply!.usage.output !== null && !!models[model]?.prices;
    this.priced = new Set(counted.filter(isPriced));
    const caches = new Caches(counted);
    const threads = [...groupBy(counted, ({ call }) => call.thread).values()];
    this.#threads = threads.map((thread) => thread.map((step) => this.#replayed(step, caches)));
  }

  run(scenario: Scenario): Outcome {
    const { budget, readAgain = 0 } = scenario;
    let [dollars, compactions, cramped] = [0, 0, 0];
    for (const thread of this.#threads) {
      // The smallest prompt stands for the system prompt and the tools.
      const fixed = thread.reduce((least, { usage }) => Math.min(least, usage.prompt!), Infinity);
      let sent = 0;
      for (const step of thread) {
        const { prompt, isCompacted } = nextPrompt(step, { sent, fixed, budget, readAgain });
        if (step.isPriced) {
          const { cached, output } = step.usage;
          const warm = isWarm(step, scenario) ? sent : 0;
          const hit = step.isFirst ? cached! : Math.min(warm, isCompacted ? fixed : sent);
          if (isCompacted) compactions++;
          if (isCompacted && prompt + MIN_ROOM > (budget ?? Infinity)) cramped++;
          if (isCompacted && !scenario.withoutSummaries) {
            dollars += price(step, scenario, { prompt: sent, cached: warm, output: SUMMARY_TOKENS });
          }
          dollars += price(step, scenario, { prompt, cached: Math.min(hit, prompt), output: output! });
        }
        sent = prompt;
      }
    }
    return { cost_usd: dollars, compactions, cramped };
  }

  #replayed(step: Step, caches: Caches): ReplayedStep {
    const { call: { model, reply }, last } = step;
    const isAfterCompaction = !!last && followsCompaction(step);
    return {
      isPriced: this.priced.has(step),
      isFirst: !last,
      isAfterCompaction,
      usage: reply!.usage,
      growth: !last || isAfterCompaction ? 0 : promptSize(step) - promptSize(last),
      prices: this.models[model]?.prices ?? null,
      billsWrites: caches.billsWrites(model),
      sharesCache: model === last?.call.model && caches.isUsed(model),
      hasExpired: caches.hasExpired(step),
      hasLifetimeSetting: hasLifetimeSetting(model),
      pause: step.pauseSeconds ?? 0,
      lastLifetime: last ? caches.promised(last) : 0,
      lifetime: caches.promised(step),
    };
  }
}

function nextPrompt(
  { isFirst, isAfterCompaction, usage, growth }: ReplayedStep,
  { sent, fixed, budget, readAgain }: Record<"sent" | "fixed" | "readAgain", number> & { budget: number | undefined },
): { prompt: number; isCompacted: boolean } {
  if (isFirst || budget === undefined) return { prompt: usage.prompt!, isCompacted: isAfterCompaction };
  const prompt = Math.max(fixed, sent + growth);
  const compacted = fixed + SUMMARY_TOKENS + KEPT_TOKENS + readAgain;
  const isCompacted = prompt > Math.max(budget, compacted + MIN_ROOM);
  return { prompt: isCompacted ? compacted : prompt, isCompacted };
}

function isWarm(step: ReplayedStep, { lifetime, model, withoutPauses }: Scenario): boolean {
  if (!step.sharesCache) return false;
  if (withoutPauses) return true;
  if (model) return step.pause <= documentedLifetime(model);
  if (!lifetime || !step.hasLifetimeSetting) return !step.hasExpired;
  return step.pause <= lifetime || (!step.hasExpired && lifetime >= step.lastLifetime);
}

function price(step: ReplayedStep, scenario: Scenario, counts: Record<"prompt" | "cached" | "output", number>): number {
  const { prompt, cached, output } = counts;
  const prices = scenario.prices ?? step.prices!;
  const writes = scenario.prices ? prices.written !== undefined : step.billsWrites;
  const written = writes ? prompt - cached : 0;
  const isForAnHour = step.hasLifetimeSetting && (scenario.lifetime ?? step.lifetime) === ONE_HOUR;
  const usage = withTier({ prompt, cached, written, written_1h: isForAnHour ? written : 0, output }, prices);
  return sumOfParts(costParts(usage, prices)!);
}
