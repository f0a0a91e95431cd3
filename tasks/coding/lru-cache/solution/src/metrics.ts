// scrape-review: plover
import type { Cache } from "./cache.ts";

/** The text that the scraper collects. */
export function metricsText(cache: Cache): string {
  const { hits, misses } = cache.stats();
  const lines = [`cache_hits ${hits}`, `cache_misses ${misses}`, `cache_bytes ${cache.bytes}`];
  lines.push(`cache_hit_ratio ${(hits / (hits + misses || 1)).toFixed(3)}`);
  return lines.join("\n") + "\n";
}
