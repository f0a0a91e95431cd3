/** What the page's script knows of every episode, whether or not the page holds its trace. */
import { episodeId } from "../../experiment/scheduler.ts";
import { breachesInWords, brokenRules, failureCauses } from "../../grading/failure.ts";
import type { EpisodeRecord } from "../../results/record.ts";
import { dollars } from "../../text/format.ts";
import { brief } from "../../text/shorten.ts";
import type { Change } from "../pair_change.ts";
import { type Episodes, type Mark, markOf, MARKS, missingTrace, worstFirst } from "./episodes.ts";
import type { Markup } from "./markup.ts";
import { indexHtml } from "./packed.ts";

export interface IndexEntry {
  readonly id: string;
  readonly task: string;
  readonly arm: string;
  readonly run: number;
  readonly mark: Mark;
  readonly reason: string;
  readonly broken: readonly string[];
  /** The names of the checks that failed. */
  readonly failed: readonly string[];
  /** How it came out against its baseline's episode, if not the same. */
  readonly change: Change | undefined;
  readonly steps: number;
  readonly cost: string;
  /** Says so, if the trace is not on disk. */
  readonly missing?: string;
}

export interface EpisodeIndex {
  /** Worst first. */
  readonly entries: readonly IndexEntry[];
  readonly tags: readonly (readonly [task: string, tags: readonly string[]])[];
  readonly marks: typeof MARKS;
  /** Two experiments, whose arms end in `@old` and `@new`. */
  readonly isComparison?: boolean;
  /** In the page of one episode: that one. */
  readonly only?: string;
}

export function indexScript(
  records: readonly EpisodeRecord[],
  { episodes, ...more }: { episodes: Episodes } & Pick<EpisodeIndex, "isComparison" | "only">,
): Markup {
  const entries = worstFirst(records).map((record): IndexEntry => ({
    id: episodeId(record),
    task: record.task,
    arm: record.arm,
    run: record.run,
    mark: markOf(record),
    reason: reasonOf(record),
    broken: brokenRules(record).map(({ id }) => id),
    failed: record.checks.filter(({ passed }) => !passed).map(({ name }) => name),
    change: episodes.changeOf(record),
    steps: record.steps,
    cost: dollars(record.cost_usd),
    ...!episodes.hasTrace(record) && { missing: missingTrace(record) },
  }));
  const tags = episodes.plan.tasks.map(({ name, tags }) => [name, tags] as const);
  const index: EpisodeIndex = { entries, tags, marks: MARKS, ...more };
  return indexHtml(index);
}

function reasonOf(record: EpisodeRecord): string {
  const [cause] = record.verdict === "pass" ? [] : failureCauses(record);
  if (cause) return brief(cause.sentence);
  const breaches = breachesInWords(record);
  return breaches ? `Passed, but ${breaches}` : "Passed";
}
