/** Applies today's checks and constraints to stored episodes, into a new result folder. */
import { join } from "node:path";
import type { TurnEnd } from "../agent/events.ts";
import type { Model } from "../agent/seams.ts";
import { chargesOf, mergeCharges } from "../analysis/cost.ts";
import { endAfter, giveArmItsFiles, taskOfArm } from "../experiment/episode.ts";
import { judgeOf, type Plan, taskFor } from "../experiment/plan.ts";
import { episodeId, runEach } from "../experiment/scheduler.ts";
import { grade, type Grades } from "../grading/grade.ts";
import { verdictOf } from "../grading/verifier.ts";
import { isDiskFull, UsageError } from "../input/errors.ts";
import type { SideModel } from "../models/consult.ts";
import type { Provider } from "../models/provider.ts";
import { copyFilesFromImage } from "../runners/image_files.ts";
import { failedCall, judgeIn, metered } from "../runners/metering.ts";
import type { RunContext } from "../runners/run_context.ts";
import { entriesOf, statOf } from "../sandbox/files.ts";
import { Workspace } from "../sandbox/workspace.ts";
import { differenceFromStart } from "../task/start.ts";
import { canUseJudge, type Task } from "../task/task.ts";
import { type CallEvent, headerOf } from "../trajectory/events.ts";
import { Recorder } from "../trajectory/recorder.ts";
import { readTrace } from "../trajectory/trace.ts";
import type { FinalFiles } from "../trajectory/trajectory.ts";
import { changeBetween, type GradeChange } from "./grade_changes.ts";
import { requireTrace, type Results, trajectoryIn } from "./read.ts";
import { type EpisodeRecord, spendingFields } from "./record.ts";
import type { ResultFolder } from "./store.ts";
import { earlierJudgements, type StoredEpisode } from "./stored_episode.ts";

export interface RegradeOptions {
  /** The results to grade again. They are only read. */
  readonly source: Results;
  readonly store: ResultFolder;
  readonly plan: Plan;
  readonly provider: Provider;
  readonly context: RunContext;
}

/** Refuses a task in which the agent would now be given something else. */
export function requireSameStart({ plan, folder }: Results, tasks: readonly Task[]): void {
  for (const [index, task] of tasks.entries()) {
    const { start } = plan.tasks[index]!;
    const difference = start && differenceFromStart(task, start);
    if (!difference) continue;
    throw new UsageError(
      `Cannot regrade ${folder}: the task "${task.name}" ${difference}.\n` +
        "Only its checks, and how its rules are graded, may change. Restore the rest, or run a new experiment",
    );
  }
}

/** Gives the episodes in which a verdict, a check or a rule came out differently. */
export async function regrade(episodes: readonly StoredEpisode[], options: RegradeOptions): Promise<GradeChange[]> {
  const { source, store, plan, provider } = options;
  for (const part of ["traces", "files"]) copyFolder(join(source.folder, part), join(store.folder, part));
  // Errors stay as they are, so that the totals still hold all that was paid for.
  const regraded = new Set(episodes.map(({ record }) => record));
  for (const record of source.records) if (!regraded.has(record)) store.add(record);

  const changes = new Map<StoredEpisode, GradeChange | undefined>();
  await runEach(episodes, {
    concurrency: plan.settings.concurrency,
    provider,
    async run(episode) {
      const record = await regradeEpisode(episode, options);
      if (!record) return;
      store.add(record);
      changes.set(episode, changeBetween(episode.record, record));
    },
  });
  return episodes.flatMap((episode) => changes.get(episode) ?? []);
}

/** Gives nothing if it was cancelled. */
async function regradeEpisode(episode: StoredEpisode, options: RegradeOptions): Promise<EpisodeRecord | undefined> {
  const { record, task, tracePath, folderChecks } = episode;
  const { store, plan, provider } = options;
  if (folderChecks) return { ...record, checks: folderChecks, verdict: verdictOf({ ...record, checks: folderChecks }) };
  const context = { ...options.context, signal: provider.signal };
  const trajectory = trajectoryIn(readTrace(tracePath), plan);
  const newCalls = new Recorder({
    defaultModel: judgeOf(plan).model,
    onEvent: (event) =>
      Deno.writeTextFileSync(join(store.folder, record.trace), `${JSON.stringify(event)}\n`, { append: true }),
  });
  const judge = judgeFor(episode, { ...options, emit: newCalls.add });

  const arm = plan.arms.find(({ name }) => name === record.arm)!;
  const workspace = new Workspace(join(context.folder, episodeId(record)), task.workspace);
  let outcome: Grades & TurnEnd;
  try {
    await copyFilesFromImage(task, { ...context, workspace });
    giveArmItsFiles(workspace, { task, arm });
    restoreFinalFiles(workspace, trajectory.finalFiles!);
    const work = {
      entries: workspace.entries,
      overLimit: trajectory.finalFiles!.over_limit,
      folder: () => workspace.folder(),
    };
    const judgesRules = plan.judge_model !== undefined;
    const graded = taskOfArm(taskFor(plan.arms, task), arm);
    outcome = { stop: record.stop, ...await grade(graded, { ...context, trajectory, work, judge, judgesRules }) };
  } catch (error) {
    if (error instanceof UsageError || isDiskFull(error)) throw error;
    outcome = { ...endAfter(error, context.signal), checks: [], constraints: [] };
  } finally {
    workspace.remove();
  }
  if (outcome.stop === "cancelled") return undefined;
  const judgeCharges = chargesOf({ ...newCalls.trajectory, models: plan.models });
  return {
    ...record,
    judged_rules: undefined,
    ...outcome,
    verdict: verdictOf(outcome),
    ...spendingFields(mergeCharges([...record.charges, ...judgeCharges]), plan.models),
  };
}

function judgeFor(
  { record, task }: StoredEpisode,
  { source, plan, provider, emit }: RegradeOptions & { emit(event: CallEvent): void },
): SideModel | undefined {
  if (!canUseJudge(task)) return undefined;
  const setup = judgeOf(plan);
  const events = requireTrace(record, source);
  const recorded = earlierJudgements(events, { judge: setup, plan });
  const model: Model = (request) => {
    const reply = recorded(request);
    if (reply) return Promise.resolve(reply);
    const live = provider.model(setup, { playbook: task.playbook, onFailedTry: (failed) => emit(failedCall(failed)) });
    return metered(live, { id: setup.model, emit })(request);
  };
  return judgeIn(model, headerOf(events)?.nonce);
}

function restoreFinalFiles(workspace: Workspace, finalFiles: FinalFiles): void {
  const changes = finalFiles.changes!;
  for (const { path, after } of changes) if (!after) workspace.reset(path, undefined);
  for (const { path, after } of changes) if (after) workspace.reset(path, after);
}

/** Its whole files, if it exists. */
function copyFolder(from: string, to: string): void {
  if (!statOf(from)) return;
  Deno.mkdirSync(to, { recursive: true });
  for (const { name, isFile } of entriesOf(from)) {
    if (isFile && !name.endsWith(".draft")) Deno.copyFileSync(join(from, name), join(to, name));
  }
}
