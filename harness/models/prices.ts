import type { Usage } from "../agent/seams.ts";

/** US dollars for a million tokens. */
export interface Prices {
  readonly input: number;
  readonly cached: number;
  readonly output: number;
  /** Input stored in the cache, where that costs more than `input`. */
  readonly written?: number | undefined;
  /** Input to an embedding model. Without it, that is priced as `input`, which is as a rule too much. */
  readonly embedded?: number | undefined;
  /** The day they were read, and which tariff they are. */
  readonly as_of: string;
}

export const NO_USAGE: Usage = { prompt: 0, cached: 0, output: 0 };

/** A sum with an unknown part is unknown. */
export function plus(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : a + b;
}

export function addUsage(a: Usage, b: Usage): Usage {
  const written = (a.written ?? 0) + (b.written ?? 0);
  const embedded = (a.embedded ?? 0) + (b.embedded ?? 0);
  const billed = (a.billed ?? b.billed) === undefined ? null : plus(billedFor(a), billedFor(b));
  return {
    prompt: plus(a.prompt, b.prompt),
    cached: plus(a.cached, b.cached),
    ...(written > 0 ? { written } : {}),
    ...(embedded > 0 ? { embedded } : {}),
    output: plus(a.output, b.output),
    ...(billed === null ? {} : { billed }),
  };
}

function billedFor({ billed, prompt }: Usage): number | null {
  return billed ?? (prompt === 0 ? 0 : null);
}

export function uncachedTokens({ prompt, cached }: Usage): number | null {
  return prompt === null || cached === null ? null : prompt - cached;
}

/** Dollars for each kind of token. The kinds do not overlap. */
export function costParts(
  { prompt, cached, written = 0, embedded = 0, output }: Usage,
  prices: Prices | null,
): { fresh: number; cached: number; written: number; output: number } | null {
  if (!prices || prompt === null || output === null) return null;
  if (cached === null && prices.cached !== prices.input) return null;
  const hits = cached ?? 0;
  return {
    fresh: ((prompt - hits - written - embedded) * prices.input + embedded * (prices.embedded ?? prices.input)) / 1e6,
    cached: hits * prices.cached / 1e6,
    written: written * (prices.written ?? prices.input) / 1e6,
    output: output * prices.output / 1e6,
  };
}

/** Dollars at `prices`, or as billed if there are none. `null` when a price or a count that it depends on is unknown. */
export function costOf(usage: Usage, prices: Prices | null): number | null {
  const parts = costParts(usage, prices);
  const cost = prices ? parts && parts.fresh + parts.cached + parts.written + parts.output : usage.billed ?? null;
  return cost && Number(cost.toFixed(10));
}

/** The same tariff from a provider with no cache. */
export function withoutCache(prices: Prices): Prices {
  return { ...prices, cached: prices.input, written: prices.input, as_of: `${prices.as_of}, with no cache` };
}
