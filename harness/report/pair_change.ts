/** Whether an episode came out worse or better than the one that it is paired with. */
import { breachesInWords, brokenRules, failureCauses } from "../grading/failure.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { scoreIn } from "../statistics/case_scores.ts";
import { percent } from "../text/format.ts";

export type Change = "worse" | "better";

/** The verdict decides, then the number of broken rules, then the words that a case kept. An error is not the agent's. */
export function changeBetween(old: EpisodeRecord, now: EpisodeRecord): Change | undefined {
  if (old.verdict === "error" || now.verdict === "error") return undefined;
  const gains = [
    Number(now.verdict === "pass") - Number(old.verdict === "pass"),
    brokenRules(old).length - brokenRules(now).length,
    wordsGained(old, now),
  ];
  const gain = gains.find((gain) => gain !== 0);
  return gain === undefined ? undefined : gain < 0 ? "worse" : "better";
}

/** What is wrong in `now`, and was not in `old`. */
export function lossesInWords(old: EpisodeRecord, now: EpisodeRecord): string[] {
  const causes = old.verdict === "pass" && now.verdict === "fail"
    ? failureCauses(now).filter(({ rule }) => rule?.behaviour !== "violated")
    : [];
  const known = new Set(brokenRules(old).map(({ id }) => id));
  const breaches = breachesInWords({ constraints: now.constraints.filter(({ id }) => !known.has(id)) });
  const [before, after] = [old, now].map((record) => percent(scoreIn(record, "words_kept")));
  const words = wordsGained(old, now) < 0 ? [`kept ${after} of the words in place of ${before}`] : [];
  return [...causes.map(({ short }) => short), ...breaches ? [breaches] : [], ...words];
}

function wordsGained(old: EpisodeRecord, now: EpisodeRecord): number {
  if (!old.cases || !now.cases) return 0;
  const before = scoreIn(old, "words_kept");
  const after = scoreIn(now, "words_kept");
  return before === null || after === null ? 0 : after - before;
}
