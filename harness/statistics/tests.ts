/** Permutation tests and intervals for a few tasks. docs/results.md has the method. */
import jStat from "jstat";
import { seededRandom } from "../math/random.ts";

export type Interval = readonly [low: number, high: number];

export const ALPHA = 0.05;
/** Up to this many tasks that differ, every way of flipping their signs is counted. */
export const EXACT_TASKS = 24;
const DRAWS = 20_000;
export const TIE = 1e-9;
const BISECTIONS = 12;

export function sum(values: readonly number[]): number {
  return values.reduce((a, b) => a + b, 0);
}

/** The two-sided p-value of the sign-flip test: the share of sign patterns whose sum is at least as far from 0. */
export function signFlip(differences: readonly number[], seed = 0): number {
  const values = differences.filter((value) => Math.abs(value) > TIE);
  const observed = Math.abs(sum(values)) - TIE;
  if (observed <= 0) return 1;
  if (values.length > EXACT_TASKS) {
    const random = seededRandom(seed);
    return monteCarlo(
      DRAWS,
      () => Math.abs(values.reduce((all, value) => all + (random() < 0.5 ? value : -value), 0)) >= observed,
    );
  }
  // Each half's sums are listed and sorted, and one sweep counts the pairs that reach the observed sum.
  const half = values.length >> 1;
  const left = signedSums(values.slice(0, half));
  const right = signedSums(values.slice(half));
  let count = 0;
  let first = right.length;
  for (const value of left) {
    while (first > 0 && value + right[first - 1]! >= observed) first--;
    count += right.length - first;
  }
  return 2 * count / 2 ** values.length;
}

function signedSums(values: readonly number[]): Float64Array {
  const sums = new Float64Array(2 ** values.length);
  for (const [index, value] of values.entries()) {
    const count = 1 << index;
    for (let known = 0; known < count; known++) {
      sums[known + count] = sums[known]! - value;
      sums[known]! += value;
    }
  }
  return sums.sort();
}

/** The observed data count as one draw, so the p-value is never 0 and the test never too bold. */
function monteCarlo(draws: number, asExtreme: () => boolean): number {
  let count = 1;
  for (let draw = 0; draw < draws; draw++) if (asExtreme()) count++;
  return count / (draws + 1);
}

/** The p-value for "no difference on these very tasks", from relabelling the runs within each task. `effect` compares two means. */
export function relabel(
  tasks: readonly { arm: readonly number[]; baseline: readonly number[] }[],
  { seed = 0, effect = (arm: number, baseline: number): number => arm - baseline } = {},
): number {
  const random = seededRandom(seed);
  const pools = tasks.map(({ arm, baseline }) => ({
    runs: [...arm, ...baseline],
    size: arm.length,
    all: sum(arm) + sum(baseline),
  }));
  const statistic = (shuffle: boolean): number =>
    Math.abs(sum(pools.map(({ runs, size, all }) => {
      let first = 0;
      for (let index = 0; index < size; index++) {
        const other = shuffle ? index + Math.floor(random() * (runs.length - index)) : index;
        const value = runs[other]!;
        runs[other] = runs[index]!;
        first += runs[index] = value;
      }
      return effect(first / size, (all - first) / (runs.length - size));
    })));
  const observed = statistic(false) - TIE;
  const draws = Math.max(2000, Math.min(DRAWS, Math.floor(4e6 / sum(pools.map(({ size }) => size)))));
  return observed <= 0 ? 1 : monteCarlo(draws, () => statistic(true) >= observed);
}

/** Holm's adjusted p-values, in the order given. */
export function holm(values: readonly number[]): number[] {
  const order = values.map((p, index) => ({ p, index })).sort((a, b) => a.p - b.p);
  const adjusted = [...values];
  let floor = 0;
  for (const [rank, { p, index }] of order.entries()) {
    adjusted[index] = floor = Math.max(floor, Math.min(1, p * (order.length - rank)));
  }
  return adjusted;
}

function spread(mean: number, variance: number, { n, freedom }: { n: number; freedom: number }): Interval {
  const half = jStat.studentt.inv(1 - ALPHA / 2, freedom) * Math.sqrt(Math.max(0, variance) / n);
  return [mean - half, mean + half];
}

/** A 95% interval for the mean of differences of rates. Half a task at +1 and half at -1 keep it from ever having no width. */
export function paddedInterval(differences: readonly number[]): Interval {
  const squares = sum(differences.map((value) => value ** 2));
  return paddedIntervalOfSums({ tasks: differences.length, total: sum(differences), squares });
}

/** Differences by their number, their sum and the sum of their squares. */
export interface Sums {
  readonly tasks: number;
  readonly total: number;
  readonly squares: number;
}

export function paddedIntervalOfSums({ tasks, total, squares }: Sums): Interval {
  if (tasks < 2) return [-1, 1];
  const n = tasks + 1;
  const mean = total / n;
  const variance = (squares + 1 - n * mean ** 2) / tasks;
  const [low, high] = spread(mean, variance, { n, freedom: tasks - 1 });
  return [Math.max(-1, low), Math.min(1, high)];
}

/** The ordinary 95% t interval for a mean, or nothing for a single value. */
export function tInterval(values: readonly number[]): Interval | null {
  const n = values.length;
  const mean = sum(values) / n;
  return n < 2 ? null : spread(mean, sum(values.map((value) => (value - mean) ** 2)) / (n - 1), { n, freedom: n - 1 });
}

/** With fewer tasks than this, the sign-flip test gives no p of `alpha` or less. */
export function fewestTasks(alpha: number = ALPHA): number {
  return Math.ceil(Math.log2(2 / alpha));
}

export function leavesOutZero([low, high]: Interval): boolean {
  return low > 0 || high < 0;
}

export function widenedToZero([low, high]: Interval): Interval {
  return [Math.min(low, 0), Math.max(high, 0)];
}

/**
 * `interval`, made to leave out 0 exactly when `p`, from the sign-flip test of `differences`, is significant. Only its end
 * that is nearer to 0 can move: out to 0, or in to the smallest difference that the test does not reject.
 */
export function agreeingWithTest(
  interval: Interval,
  { differences, p, seed }: { differences: readonly number[]; p: number; seed: number },
): Interval {
  if (p > ALPHA) return widenedToZero(interval);
  if (leavesOutZero(interval)) return interval;
  const [low, high] = interval;
  const end = nearestNotRejected(differences, seed);
  return end > 0 ? [end, high] : [low, end];
}

/** Inverts the test by bisection between 0, which it rejects, and the mean, which it never does. */
function nearestNotRejected(differences: readonly number[], seed: number): number {
  let rejected = 0;
  let accepted = sum(differences) / differences.length;
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = (rejected + accepted) / 2;
    const shifted = differences.map((value) => value - middle);
    if (signFlip(shifted, seed) <= ALPHA) rejected = middle;
    else accepted = middle;
  }
  return accepted;
}

export function normalCdf(z: number): number {
  return jStat.normal.cdf(z, 0, 1);
}

export function normalQuantile(p: number): number {
  return jStat.normal.inv(p, 0, 1);
}
