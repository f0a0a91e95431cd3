import type { Entry } from "../types.ts";

export function latencyByUpstream(entries: Entry[], p: number): { upstream: string; count: number; ms: number }[] {
  if (!Number.isInteger(p) || p < 1 || p > 100) throw new RangeError("GWR-31: p must be a whole number from 1 to 100");
  const times = new Map<string, number[]>();
  for (const { upstream, cached, ms } of entries) {
    if (upstream === null || cached) continue;
    if (!times.has(upstream)) times.set(upstream, []);
    times.get(upstream)!.push(ms);
  }
  return [...times.keys()].sort().map((upstream) => {
    const sorted = times.get(upstream)!.sort((a, b) => a - b);
    return { upstream, count: sorted.length, ms: sorted[Math.ceil(p * sorted.length / 100) - 1] };
  });
}
