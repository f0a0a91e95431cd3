/** Choices for generated data, from a stream of random numbers. */
export interface Dice {
  /** A whole number from `low` to `high`, both included. */
  int(low: number, high: number): number;
  pick<T>(items: readonly T[]): T;
  /** Without replacement, in random order. */
  sample<T>(items: readonly T[], count: number): T[];
  shuffle<T>(items: readonly T[]): T[];
}

/** `next` gives numbers in [0, 1). The built-in tasks' data, and so their hashes, depend on how these methods use it. */
export function diceFrom(next: () => number): Dice {
  const int = (low: number, high: number): number => low + Math.floor(next() * (high - low + 1));
  return {
    int,
    pick: (items) => items[int(0, items.length - 1)]!,
    sample(items, count) {
      const left = [...items];
      return Array.from({ length: count }, () => left.splice(int(0, left.length - 1), 1)[0]!);
    },
    shuffle: (items) =>
      items.map((item) => ({ item, rank: next() })).sort((a, b) => a.rank - b.rank).map((x) => x.item),
  };
}
