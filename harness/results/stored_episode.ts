/** Makes a stored episode ready to be graded again, with no model. */
import { dirname, join, resolve } from "node:path";
import pLimit from "p-limit";
import type { Hook, Model, ModelRequest, Reply } from "../agent/seams.ts";
import type { Plan } from "../experiment/plan.ts";
import { episodeId } from "../experiment/scheduler.ts";
import { checkJudge } from "../grading/check_judge.ts";
import type { CheckResult } from "../grading/submission.ts";
import { UsageError } from "../input/errors.ts";
import type { ModelSetup } from "../models/endpoint.ts";
import { judgeRules } from "../rules/judged_rules.ts";
import { judgeIn, NO_REPLY } from "../runners/metering.ts";
import { recordedResults } from "../runners/replayed_steps.ts";
import type { RunContext } from "../runners/run_context.ts";
import { diffFiles } from "../sandbox/diff.ts";
import type { Files } from "../sandbox/files.ts";
import type { FileChange } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { headerOf, type TraceEvent } from "../trajectory/events.ts";
import { requestHash } from "../trajectory/hashes.ts";
import { contentsOf, readTrace, TraceFile, versionsIn } from "../trajectory/trace.ts";
import { answersOf, type FinalFiles, historyOf } from "../trajectory/trajectory.ts";
import { requireTrace, type Results, trajectoryIn } from "./read.ts";
import type { EpisodeRecord } from "./record.ts";
import { rerun } from "./replay.ts";

export interface StoredEpisode {
  readonly record: EpisodeRecord;
  readonly task: Task;
  /** The trace to grade from. */
  readonly tracePath: string;
  /** Whether that trace has its files, which format version 1 lacks. */
  readonly hasFiles: boolean;
  /** Whether one of today's judge checks asks something that this judge has not answered. */
  readonly needsJudge: boolean;
  /** The results of a task that `readsWholeFolder`, once they are known. */
  readonly folderChecks?: readonly CheckResult[] | undefined;
}

/** A Harbor task's tests see what is not stored: modes, empty folders and .git. So stored files cannot stand in. */
function readsWholeFolder({ checks }: Task): boolean {
  return checks.some((check) => "reward" in check);
}

export function mustRerun({ task, hasFiles, folderChecks }: StoredEpisode): boolean {
  return readsWholeFolder(task) ? !folderChecks : !hasFiles;
}

/** Their results are the files themselves, so they show a change in the starting files. */
const FILE_READERS = ["read_file", "list_files", "search_files"];

export async function inspectEpisode(
  record: EpisodeRecord,
  { results, task, judge, judgesRules }: { results: Results; task: Task; judge: ModelSetup; judgesRules: boolean },
): Promise<StoredEpisode> {
  const tracePath = resolve(results.folder, record.trace);
  const events = requireTrace(record, results);
  const trajectory = trajectoryIn(events, results.plan);
  const contents = contentsOf(tracePath);
  const finalChanges = trajectory.finalFiles?.changes;
  const needed = [
    ...trajectory.changes.flatMap(versionsIn),
    ...(finalChanges ?? []).flatMap(({ after }) => after ?? []),
  ];

  let needsJudge = false;
  const answers = answersOf(trajectory);
  const recorded = earlierJudgements(events, { judge, plan: results.plan });
  const lookUp: Model = (request) => {
    needsJudge ||= !recorded(request);
    return Promise.resolve(NO_REPLY);
  };
  const withoutModel = judgeIn(lookUp, headerOf(events)?.nonce);
  const signal = new AbortController().signal;
  for (const check of task.checks) {
    if ("judge" in check) await checkJudge(check, { task, answers, judge: withoutModel, signal });
  }
  const hasFiles = !!finalChanges && needed.every((file) => contents.has(file));
  if (judgesRules && task.judgedRules) {
    if (hasFiles) await judgeRules(task, { trajectory, judge: withoutModel, signal });
    else needsJudge = true;
  }
  const isUnchanged = results.plan.tasks.some(({ hash }) => hash === task.hash);
  return {
    record,
    task,
    tracePath,
    needsJudge,
    folderChecks: readsWholeFolder(task) && isUnchanged ? record.checks : undefined,
    hasFiles,
  };
}

/** Looks up what `judge` has already answered. Asking again would cost money, and could change a verdict by chance. */
export function earlierJudgements(
  events: readonly TraceEvent[],
  { judge, plan }: { judge: ModelSetup; plan: Plan },
): (request: ModelRequest) => Reply | undefined {
  const calls = events.filter((event) => event.type === "call")
    .filter(({ purpose, model = plan.arms[0]!.model }) => purpose === "judge" && model === judge.model);
  return (request) => calls.findLast(({ hash }) => hash === requestHash(request))?.reply;
}

export async function withAllFiles(
  episodes: readonly StoredEpisode[],
  options: { plan: Plan; context: RunContext },
): Promise<StoredEpisode[]> {
  // Every rerun must have ended before a refusal removes its folder.
  const limit = pLimit(4);
  const ends = await Promise.allSettled(
    episodes.map((episode) => mustRerun(episode) ? limit(withRebuiltFiles, episode, options) : episode),
  );
  return ends.map((end) => {
    if (end.status === "rejected") throw end.reason;
    return end.value;
  });
}

/** Gets the episode's files back by running its tool calls again, into a trace in the run's own folder. */
async function withRebuiltFiles(
  episode: StoredEpisode,
  { plan, context }: { plan: Plan; context: RunContext },
): Promise<StoredEpisode> {
  const { record, task } = episode;
  if (plan.arms.some(({ name, agent }) => agent && name === record.arm)) {
    throw new UsageError(
      `Cannot regrade ${
        episodeId(record)
      }: that needs more than is stored, and an external agent's tool calls cannot run again. Run a new experiment`,
    );
  }
  const events = readTrace(episode.tracePath);
  const stored = trajectoryIn(events, plan);
  const asRecorded = recordedResults(historyOf(stored));
  const hook: Hook = {
    afterTool(result, call, signal) {
      const recorded = asRecorded.afterTool(result, call, signal);
      return FILE_READERS.includes(call.name) ? result : recorded;
    },
  };
  const tracePath = join(rebuiltFolder(context), "traces", `${episodeId(record)}.jsonl`);
  Deno.mkdirSync(dirname(tracePath), { recursive: true });
  const trace = new TraceFile(tracePath);
  const { result, firstNew } = await rerun(record, {
    plan,
    task: { ...task, checks: task.checks.filter((check) => !("judge" in check)), judgedRules: undefined },
    events,
    context,
    hooks: [hook],
    probes: true,
    onEvent: trace.write,
  }).finally(() => trace.close());
  context.signal.throwIfAborted();

  const hasOtherFiles = stored.finalFiles && !hasSamePatch(stored.finalFiles, result.trajectory.finalFiles);
  const endsElsewhere = result.stop !== record.stop || result.trajectory.turns.length !== stored.turns.length;
  const why = [
    firstNew?.difference,
    endsElsewhere && (result.detail ?? "it ends at another turn"),
    hasOtherFiles && "its files come out differently",
  ].find(Boolean);
  const folderChecks = readsWholeFolder(task) ? result.checks : undefined;
  if (!why) return { ...episode, tracePath, hasFiles: true, folderChecks };
  throw new UsageError(
    `Cannot regrade ${episodeId(record)}: its tool calls had to run again, and that differs: ${why}.\n` +
      `If the task "${task.name}" has other turns or starting files, restore them. Otherwise run a new experiment`,
  );
}

function hasSamePatch(stored: FinalFiles, again: FinalFiles | undefined): boolean {
  if (!again) return false;
  return stored.patch === again.patch || (!stored.changes && stored.patch === patchOfVersion1(again.changes!));
}

/** Format version 1 says nothing of modes and links, and has no word for a removed binary file. */
function patchOfVersion1(changes: readonly FileChange[]): string {
  const side = (name: "before" | "after"): Files =>
    new Map(changes.flatMap(({ path, [name]: file }) => {
      return file && file.link === undefined ? [[path, { ...file, executable: false }] as const] : [];
    }));
  return diffFiles(side("before"), side("after")).replace(/^(Files .* differ): it is removed$/gm, "$1");
}

export function rebuiltFolder({ folder }: RunContext): string {
  return join(folder, "rebuilt");
}
