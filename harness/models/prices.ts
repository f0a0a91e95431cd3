import type { TokenCounts, Usage } from "../agent/seams.ts";
import { plus } from "../math/totals.ts";

/** US dollars for a million tokens. */
export interface Rates {
  readonly input: number;
  readonly cached: number;
  readonly output: number;
  /** Input stored in the cache, where that costs more than `input`. */
  readonly written?: number | undefined;
  /** Input stored for an hour. Default: twice `input` where `written` costs more than `input`, as at Anthropic. */
  readonly written_1h?: number | undefined;
}

export interface Prices extends Rates {
  /** Input to an embedding model. Without it, that is priced as `input`, which is as a rule too much. */
  readonly embedded?: number | undefined;
  /** The rates of a whole call whose prompt has more than `above` tokens. */
  readonly long?: (Rates & { readonly above: number }) | undefined;
  /** The day they were read, and which tariff they are. */
  readonly as_of: string;
}

/** Dollars for each kind of token. The kinds do not overlap. */
export type CostParts = Readonly<Record<"fresh" | "cached" | "written" | "output", number>>;

export const NO_USAGE: Usage = { prompt: 0, cached: 0, output: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  const billed = (a.billed ?? b.billed) === undefined ? null : plus(billedFor(a), billedFor(b));
  const long = a.long && b.long ? addCounts(a.long, b.long) : a.long ?? b.long;
  return {
    ...addCounts(a, b),
    ...long && { long },
    ...billed !== null && { billed },
    ...(a.estimated || b.estimated) && { estimated: true },
  };
}

function addCounts(a: TokenCounts, b: TokenCounts): TokenCounts {
  const written = (a.written ?? 0) + (b.written ?? 0);
  const written1h = (a.written_1h ?? 0) + (b.written_1h ?? 0);
  const embedded = (a.embedded ?? 0) + (b.embedded ?? 0);
  return {
    prompt: plus(a.prompt, b.prompt),
    cached: plus(a.cached, b.cached),
    ...written > 0 && { written },
    ...written1h > 0 && { written_1h: written1h },
    ...embedded > 0 && { embedded },
    output: plus(a.output, b.output),
  };
}

function billedFor({ billed, prompt }: Usage): number | null {
  return billed ?? (prompt === 0 ? 0 : null);
}

export function uncachedTokens({ prompt, cached }: Usage): number | null {
  return prompt === null || cached === null ? null : prompt - cached;
}

export function ratesFor(promptTokens: number, prices: Prices): Rates {
  return prices.long && promptTokens > prices.long.above ? prices.long : prices;
}

/** Marks the usage of one call as `long` if its prompt is. A sum no longer shows the size of each prompt. */
export function withTier(call: Usage, prices: Prices | null): Usage {
  if (!prices || call.embedded || ratesFor(call.prompt ?? 0, prices) === prices) return call;
  return { ...call, long: addCounts(call, NO_USAGE) };
}

export function writeRate(rates: Rates, { oneHour }: { oneHour: boolean }): number {
  const { input, written = input } = rates;
  if (!oneHour) return written;
  return rates.written_1h ?? (written > input ? 2 * input : written);
}

export function costParts(usage: Usage, prices: Prices | null): CostParts | null {
  const all = prices && partsAt(usage, prices);
  if (!all || !usage.long || !prices.long) return all;
  const asShort = partsAt(usage.long, prices);
  const asLong = partsAt(usage.long, prices.long);
  if (!asShort || !asLong) return null;
  const part = (kind: keyof CostParts): number => all[kind] - asShort[kind] + asLong[kind];
  return { fresh: part("fresh"), cached: part("cached"), written: part("written"), output: part("output") };
}

function partsAt(counts: TokenCounts, rates: Rates & Pick<Prices, "embedded">): CostParts | null {
  const { prompt, cached, written = 0, written_1h: written1h = 0, embedded = 0, output } = counts;
  if (prompt === null || output === null) return null;
  if (cached === null && rates.cached !== rates.input) return null;
  const hits = cached ?? 0;
  const fresh = prompt - hits - written - embedded;
  const shortWrites = (written - written1h) * writeRate(rates, { oneHour: false });
  return {
    fresh: (fresh * rates.input + embedded * (rates.embedded ?? rates.input)) / 1e6,
    cached: hits * rates.cached / 1e6,
    written: (shortWrites + written1h * writeRate(rates, { oneHour: true })) / 1e6,
    output: output * rates.output / 1e6,
  };
}

/** Dollars at `prices`. Where a price or a count that it depends on is unknown: as billed, or else `null`. */
export function costOf(usage: Usage, prices: Prices | null): number | null {
  const parts = costParts(usage, prices);
  const cost = parts ? sumOfParts(parts) : usage.billed ?? null;
  return roundedDollars(cost);
}

export function sumOfParts({ fresh, cached, written, output }: CostParts): number {
  return fresh + cached + written + output;
}

/** Without the noise of floating point, so that a sum does not depend on its order. */
export function roundedDollars(amount: number | null): number | null {
  return amount && Number(amount.toFixed(10));
}

/** The same tariff from a provider with no cache. */
export function withoutCache(prices: Prices): Prices {
  const flat = <T extends Rates>(rates: T): T => ({
    ...rates,
    cached: rates.input,
    written: rates.input,
    ...rates.written_1h !== undefined && { written_1h: rates.input },
  });
  return { ...flat(prices), ...prices.long && { long: flat(prices.long) }, as_of: `${prices.as_of}, with no cache` };
}
