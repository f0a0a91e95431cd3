/** Arithmetic in which unknown stays unknown. */

/** A sum with an unknown part is unknown. */
export function plus(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : a + b;
}

export function total(values: readonly (number | null)[]): number | null {
  return values.reduce(plus, 0);
}

export function ratio(part: number | null, whole: number | null): number | null {
  return part === null || !whole ? null : part / whole;
}

export function mean(values: readonly (number | null)[]): number | null {
  return ratio(total(values), values.length);
}

/** The share that is true, of those that were measured. */
export function share(values: readonly (boolean | null)[]): number | null {
  return mean(values.filter((value) => value !== null).map(Number));
}

export function groupBy<T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
