/** Whether one arm is shown to cost less than another for each task that it solves. */
import { keyOf } from "../experiment/scheduler.ts";
import { groupBy } from "../math/totals.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { ALPHA, signFlip, sum } from "./tests.ts";

export interface CostTest {
  costOf(record: EpisodeRecord): number;
  /** The question is about these tasks only, so each run counts as one observation. Otherwise each task does. */
  readonly withinTask: boolean;
  readonly seed: number;
}

/**
 * The delta method: the log of the ratio of the two figures is written as a sum with one term for each observation, and
 * the signs of the terms are flipped. So luck in the number of solved tasks counts as well as luck in the cost.
 */
export function costsLessPerSolved(
  arm: readonly EpisodeRecord[],
  other: readonly EpisodeRecord[],
  { costOf, withinTask, seed }: CostTest,
): boolean {
  const observationOf = ({ task, run }: EpisodeRecord): string => keyOf({ task, arm: "", run: withinTask ? run : 0 });
  const observations = [...new Set([...arm, ...other].map(observationOf))];
  const cost = (records: readonly EpisodeRecord[]): number => sum(records.map(costOf));
  const solved = (records: readonly EpisodeRecord[]): number =>
    records.filter(({ verdict }) => verdict === "pass").length;
  const termsOf = (records: readonly EpisodeRecord[]): number[] => {
    const groups = groupBy(records, observationOf);
    const allCost = cost(records);
    const allSolved = solved(records);
    const evenPart = Math.log(allCost / allSolved) / observations.length;
    return observations.map((observation) => {
      const own = groups.get(observation) ?? [];
      return evenPart + cost(own) / allCost - solved(own) / allSolved;
    });
  };
  if (cost(arm) === 0) return cost(other) > 0;
  const otherTerms = termsOf(other);
  const terms = termsOf(arm).map((term, index) => term - otherTerms[index]!);
  return sum(terms) < 0 && signFlip(terms, seed) <= ALPHA;
}
