/** The intervals of a comparison, each in agreement with its test. */
import {
  agreeingWithTest,
  ALPHA,
  fewestTasks,
  type Interval,
  leavesOutZero,
  paddedInterval,
  signFlip,
  sum,
  tInterval,
} from "./tests.ts";

/** One value for each task, and the p that the sign-flip test gave them. */
interface Tested {
  readonly differences: readonly number[];
  readonly p: number;
  readonly seed: number;
}

/** `otherScorings` are the differences with the incomplete pairs filled in. */
export function rateFigures(
  tested: Tested,
  otherScorings: readonly (readonly number[])[],
): { interval: Interval; cautious_interval: Interval } {
  const { seed } = tested;
  const others = otherScorings.map((differences) => ({ differences, p: signFlip(differences, seed), seed }));
  const intervals = [tested, ...others].map((one) => agreeingWithTest(paddedInterval(one.differences), one));
  return {
    interval: intervals[0]!,
    cautious_interval: [Math.min(...intervals.map(([low]) => low)), Math.max(...intervals.map(([, high]) => high))],
  };
}

/** `tested` holds log ratios, and `amounts` the same tasks' differences in dollars or tokens. */
export function costFigures(
  tested: Tested,
  amounts: readonly number[],
): { interval: Interval | null; ratio: number; ratio_interval: Interval | null } {
  const { differences: logRatios, p } = tested;
  const ratio = Math.exp(sum(logRatios) / logRatios.length);
  // With so few tasks the test rejects no ratio at all.
  if (logRatios.length < fewestTasks()) return { interval: null, ratio, ratio_interval: null };
  const [low, high] = agreeingWithTest(tInterval(logRatios)!, tested);
  // The amounts were not tested, and a few costly tasks can outweigh the rest.
  const interval = tInterval(amounts)!;
  const agrees = p > ALPHA ? !leavesOutZero(interval) : ratio > 1 ? interval[0] > 0 : interval[1] < 0;
  return { interval: agrees ? interval : null, ratio, ratio_interval: [Math.exp(low), Math.exp(high)] };
}
