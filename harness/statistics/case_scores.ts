/** One conversation's scores under one arm of `recompact`. The conversation is the unit of every mean and test. */
import type { CaseScore } from "../compaction/cases/scores.ts";
import { mean, ratio, total } from "../math/totals.ts";
import type { EpisodeRecord } from "../results/record.ts";

/** The provider or --context-window refused a request. Such a conversation is listed, and has no score. */
export function isTooLong({ stop }: EpisodeRecord): boolean {
  return stop === "overflow";
}

/** The mean over its cases, or `null` if none has that score. An arm that failed has kept nothing. */
export function scoreIn(record: EpisodeRecord, name: "words_kept" | "names_kept"): number | null {
  if (isTooLong(record)) return null;
  return record.stop === "done" ? meanIn(record, (score) => score[name]) : 0;
}

export function meanIn({ cases = [] }: EpisodeRecord, value: (score: CaseScore) => number | null): number | null {
  return mean(cases.map(value).filter((value) => value !== null));
}

/** The share of its next steps that broke no instruction. */
export function obeyedIn(record: EpisodeRecord): number | null {
  const steps = (isTooLong(record) ? [] : record.cases ?? []).flatMap(({ next_step }) => next_step ?? []);
  return ratio(total(steps.map(({ broken }) => Number(broken === 0))), steps.length);
}
