/** Repeatable chance for the scripts that write the built-in tasks' bulk data. */
import { draw } from "../../harness/math/random.ts";

export interface Dice {
  /** A whole number from `low` to `high`, both included. */
  int(low: number, high: number): number;
  pick<T>(items: readonly T[]): T;
  shuffle<T>(items: readonly T[]): T[];
}

export function dice(seed: string): Dice {
  let count = 0;
  const next = (): number => draw(seed, count++);
  const int = (low: number, high: number): number => low + Math.floor(next() * (high - low + 1));
  return {
    int,
    pick: (items) => items[int(0, items.length - 1)]!,
    shuffle: (items) =>
      items.map((item) => ({ item, rank: next() })).sort((a, b) => a.rank - b.rank).map((x) => x.item),
  };
}
