import { groupBy, mean } from "../math/totals.ts";
import type { EpisodeRecord } from "../results/record.ts";

export interface Repeats {
  readonly k: number;
  /** The chance that at least one of k runs passes, and that all do: means over the tasks with k runs or more. */
  readonly pass_at_k: number | null;
  readonly pass_all_k: number | null;
}

/** C(some, k) ÷ C(all, k): the chance that k drawn from `all` are all among `some`. */
function allAmong(some: number, all: number, k: number): number {
  let chance = 1;
  for (let index = 0; index < k; index++) chance *= Math.max(0, some - index) / (all - index);
  return chance;
}

export function repeatsOf(records: readonly EpisodeRecord[], runs: number): Repeats[] {
  const tasks = [...groupBy(records, ({ task }) => task).values()]
    .map((own) => ({ n: own.length, passes: own.filter(({ verdict }) => verdict === "pass").length }));
  return [...new Set([1, 2, 3, 5, 10, runs])].filter((k) => k <= runs).sort((a, b) => a - b).map((k) => {
    const enough = tasks.filter(({ n }) => n >= k);
    return {
      k,
      pass_at_k: mean(enough.map(({ n, passes }) => 1 - allAmong(n - passes, n, k))),
      pass_all_k: mean(enough.map(({ n, passes }) => allAmong(passes, n, k))),
    };
  });
}
