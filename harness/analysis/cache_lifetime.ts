/** How long a provider's cache keeps a prompt: what its docs say, and what a conversation's own hits show. */
import { groupBy } from "../math/totals.ts";
import type { ModelId } from "../models/endpoint.ts";
import type { Step } from "../trajectory/steps.ts";

export const FIVE_MINUTES = 300;
export const ONE_HOUR = 3600;

/** The least that each provider's docs give. For OpenAI's older models, and for any other, it is five minutes. */
const DOCUMENTED: readonly (readonly [models: RegExp, seconds: number])[] = [
  // "At least 30 minutes", from GPT-5.6 on.
  [/gpt-(5\.([6-9]|\d\d)|[6-9])/i, 1800],
  // "A few hours to a few days".
  [/deepseek/i, 2 * ONE_HOUR],
];

/** Providers cache in blocks, so a little is always missed. */
export const MISS_TOLERANCE = 1024;

export function documentedLifetime(model: ModelId): number {
  return DOCUMENTED.find(([models]) => models.test(model))?.[1] ?? FIVE_MINUTES;
}

/** Only Anthropic sells a cache of five minutes and one of an hour. */
export function hasLifetimeSetting(model: ModelId): boolean {
  return /claude/i.test(model);
}

/** The tokens that the last step had sent, and that missed the cache. Nothing if the counts do not tell. */
export function missedTokens({ call, last }: Step): number | undefined {
  const { prompt = null, cached = null } = call.reply?.usage ?? {};
  const before = last?.call.reply?.usage.prompt ?? null;
  return prompt === null || cached === null || before === null ? undefined : Math.min(before, prompt) - cached;
}

/** What the caches of one conversation's models did. */
export class Caches {
  readonly #used = new Set<ModelId>();
  readonly #written = new Set<ModelId>();
  readonly #forAnHour = new Set<Step | undefined>();
  readonly #shown = new Map<ModelId, number>();

  /** `steps` are those that a model answered. */
  constructor(steps: readonly Step[]) {
    for (const step of steps) {
      const { cached, written, written_1h } = step.call.reply!.usage;
      if (cached || written) this.#used.add(step.call.model);
      if (written) this.#written.add(step.call.model);
      if (written ? written_1h : this.#forAnHour.has(step.last)) this.#forAnHour.add(step);
    }
    const late = steps.filter((step) => step.pauseSeconds! > FIVE_MINUTES && this.#isPastPromise(step));
    for (const [model, own] of groupBy(late, ({ call }) => call.model)) this.#shown.set(model, longestKept(own));
  }

  /** A model that never had a hit or a write has no cache to break. */
  isUsed(model: ModelId): boolean {
    return this.#used.has(model);
  }

  billsWrites(model: ModelId): boolean {
    return this.#written.has(model);
  }

  /** How long the provider said that it would keep what this step sent. */
  promised(step: Step): number {
    return this.#forAnHour.has(step) ? ONE_HOUR : documentedLifetime(step.call.model);
  }

  /** Whether the pause before this step was longer than the cache lasts. */
  hasExpired(step: Step): boolean {
    return this.#isPastPromise(step) && step.pauseSeconds! > (this.#shown.get(step.call.model) ?? 0) && !isHit(step);
  }

  #isPastPromise({ last, pauseSeconds }: Step): boolean {
    return last !== undefined && (pauseSeconds ?? 0) > this.promised(last);
  }
}

function isHit(step: Step): boolean {
  const missed = step.rewrites.length === 0 ? missedTokens(step) : undefined;
  return missed !== undefined && missed <= Math.max(MISS_TOLERANCE, step.call.reply!.usage.prompt! / 10);
}

/** The pause up to which hits most outnumber misses. So one lucky hit does not explain away many misses. */
function longestKept(steps: readonly Step[]): number {
  const telling = steps.filter(({ rewrites, call, last }) => rewrites.length === 0 && call.model === last!.call.model);
  let [lead, bestLead, best] = [0, 0, 0];
  for (const step of telling.sort((a, b) => a.pauseSeconds! - b.pauseSeconds!)) {
    lead += isHit(step) ? 1 : -1;
    if (lead > bestLead) [bestLead, best] = [lead, step.pauseSeconds!];
  }
  return best;
}
