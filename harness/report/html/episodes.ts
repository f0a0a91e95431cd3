/** The episodes of a report: what each is compared with, and whether its trace can be read. */
import { basename, resolve } from "node:path";
import type { CaseDetails } from "../../compaction/cases/details.ts";
import type { ArmPair } from "../../experiment/arms.ts";
import type { Plan } from "../../experiment/plan.ts";
import { brokenRules } from "../../grading/failure.ts";
import { UsageError } from "../../input/errors.ts";
import { groupBy } from "../../math/totals.ts";
import { readCaseDetails } from "../../results/case_details.ts";
import { latest, type Results, storedTrajectory } from "../../results/read.ts";
import type { EpisodeRecord } from "../../results/record.ts";
import type { RuleText } from "../../rules/memory.ts";
import { statOf } from "../../sandbox/files.ts";
import type { Trajectory } from "../../trajectory/trajectory.ts";
import { type Change, changeBetween } from "../pair_change.ts";

export type TraceFault = "missing" | "damaged";

export type Trace =
  | { readonly trajectory: Trajectory; readonly fault?: undefined }
  | { readonly trajectory?: undefined; readonly fault: TraceFault; readonly explanation: string };

/** From worst to best. */
export const MARKS = {
  fail: { sign: "✗", words: "failed" },
  error: { sign: "?", words: "error" },
  broke: { sign: "!", words: "passed, but broke a rule" },
  pass: { sign: "✓", words: "passed" },
} as const;

export type Mark = keyof typeof MARKS;

export function markOf(record: EpisodeRecord): Mark {
  return record.verdict === "pass" && brokenRules(record).length > 0 ? "broke" : record.verdict;
}

export function worstFirst(records: readonly EpisodeRecord[]): EpisodeRecord[] {
  const order = Object.keys(MARKS);
  return records.toSorted((a, b) => order.indexOf(markOf(a)) - order.indexOf(markOf(b)) || a.run - b.run);
}

export function missingTrace({ trace }: EpisodeRecord): string {
  return `Its trace, traces/${basename(trace)}, is missing from disk. Restore it, and run the report command again.`;
}

export class Episodes {
  readonly plan: Plan;
  /** One for each episode. */
  readonly records: readonly EpisodeRecord[];
  readonly #results: Results;
  readonly #baselines: ReadonlyMap<string, string>;
  readonly #byTaskAndRun: ReadonlyMap<string, EpisodeRecord[]>;

  constructor(results: Results, pairs: readonly ArmPair[]) {
    this.plan = results.plan;
    this.records = latest(results);
    this.#results = results;
    this.#baselines = new Map(pairs.map(({ arm, baseline }) => [arm, baseline]));
    this.#byTaskAndRun = groupBy(this.records, taskAndRun);
  }

  /** The same task and run under each other arm, in the order of the arms. */
  othersOf(record: EpisodeRecord): EpisodeRecord[] {
    const others = this.#byTaskAndRun.get(taskAndRun(record))!.filter(({ arm }) => arm !== record.arm);
    return this.plan.arms.flatMap(({ name }) => others.filter(({ arm }) => arm === name));
  }

  baselineOf(record: EpisodeRecord): EpisodeRecord | undefined {
    return this.#byTaskAndRun.get(taskAndRun(record))!.find(({ arm }) => arm === this.#baselines.get(record.arm));
  }

  changeOf(record: EpisodeRecord): Change | undefined {
    const baseline = this.baselineOf(record);
    return baseline && changeBetween(baseline, record);
  }

  /** The episodes that have `record` as their baseline. */
  comparedWith(record: EpisodeRecord): EpisodeRecord[] {
    return this.othersOf(record).filter(({ arm }) => this.#baselines.get(arm) === record.arm);
  }

  /** Older results lack it. */
  ruleText(task: string, id: string): RuleText | undefined {
    return this.plan.tasks.find(({ name }) => name === task)?.rule_texts?.find((text) => text.id === id);
  }

  caseDetails(record: EpisodeRecord): CaseDetails[] {
    return readCaseDetails(record, this.#results.folder);
  }

  hasTrace({ trace }: EpisodeRecord): boolean {
    return statOf(resolve(this.#results.folder, trace)) !== undefined;
  }

  /** One bad trace must not cost the user the whole report. */
  trace(record: EpisodeRecord): Trace {
    const damaged = (cause: string): Trace => ({
      fault: "damaged",
      explanation: `Its trace is damaged: ${cause}. Restore it, and run the report command again.`,
    });
    const name = `traces/${basename(record.trace)}`;
    try {
      const trajectory = storedTrajectory(record, this.#results);
      if (!trajectory) return { fault: "missing", explanation: missingTrace(record) };
      const answered = trajectory.calls.filter(({ role, reply }) => role === "agent" && reply).length;
      const isCutShort = answered < record.steps && !trajectory.finalFiles;
      return isCutShort ? damaged(`${name} has ${answered} of ${record.steps} steps`) : { trajectory };
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      // The page is shared, so it names no folder of this machine.
      const message = error.message.replaceAll(resolve(this.#results.folder, record.trace), name);
      return damaged(message.replace(/\. Restore the file$/, ""));
    }
  }
}

function taskAndRun({ task, run }: EpisodeRecord): string {
  return `${run} ${task}`;
}
