import { Cache } from "../src/cache.ts";
import { metricsText } from "../src/metrics.ts";

type Call = [name: string, ...args: unknown[]];

/**
 * Makes the calls on a new cache, and gives their results and what the listener heard. `at` sets the clock, and `put`
 * is a `set` whose result is left out.
 */
export function play(options: { maxBytes: number; ttlMs?: number }, calls: Call[]) {
  let time = 0;
  const results: unknown[] = [];
  const heard: string[] = [];
  const cache = new Cache({ ...options, now: () => time, onEvict: (key, reason) => heard.push(`${key} ${reason}`) });
  for (const [name, ...args] of calls) {
    try {
      if (name === "at") time = args[0] as number;
      else if (name === "put") cache.set(...args);
      else if (name === "clear" || name === "resize") cache[name](...args);
      else if (name === "bytes") results.push(cache.bytes);
      else if (name === "metrics") results.push(metricsText(cache));
      else {
        const result = cache[name](...args);
        results.push(result === undefined ? "(none)" : result);
      }
    } catch (error) {
      results.push(`throws ${(error as Error).name}`);
    }
  }
  return { results, heard };
}
