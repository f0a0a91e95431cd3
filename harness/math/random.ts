/** Chance that a seed decides. */
import { hash } from "./hash.ts";

/** A number in [0, 1) that depends on `parts` alone, so that chance does not depend on the order of events. */
export function draw(...parts: readonly (string | number)[]): number {
  return parseInt(hash(...parts).slice(0, 12), 16) / 2 ** 48;
}

/** A quick stream of numbers in [0, 1), for simulations: sfc32, started from `seed`. */
export function seededRandom(seed: string | number): () => number {
  let [a, b, c, d] = [0, 1, 2, 3].map((part) => draw(seed, part) * 2 ** 32 | 0) as [number, number, number, number];
  return () => {
    const next = (a + b + d) | 0;
    d = (d + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + next) | 0;
    return (next >>> 0) / 2 ** 32;
  };
}
