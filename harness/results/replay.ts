/** Runs a recorded episode again, with today's tools, strategy and checks, and with the recorded replies. */
import { join } from "node:path";
import type { Message } from "../agent/messages.ts";
import { type Model, type Stop, TurnStopped } from "../agent/seams.ts";
import { type EpisodeResult, type EpisodeSetup, runEpisode, sharedSetupOf } from "../experiment/episode.ts";
import type { Plan } from "../experiment/plan.ts";
import { episodeId } from "../experiment/scheduler.ts";
import type { Grades } from "../grading/grade.ts";
import { verdictOf } from "../grading/verifier.ts";
import { recordFinalFiles } from "../runners/file_recorder.ts";
import type { RunContext } from "../runners/run_context.ts";
import { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { changeIn } from "../text/shorten.ts";
import { headerOf, isFinishedCall, type TraceEvent } from "../trajectory/events.ts";
import { sentHash } from "../trajectory/hashes.ts";
import { Recorder, type RecorderOptions } from "../trajectory/recorder.ts";
import { stepsOf } from "../trajectory/steps.ts";
import { historyOf } from "../trajectory/trajectory.ts";
import { Journal } from "./journal.ts";
import { trajectoryIn } from "./read.ts";
import type { EpisodeRecord } from "./record.ts";

export interface Replay {
  readonly episode: string;
  readonly same: boolean;
  /** The step whose request differed, if one did. */
  readonly step?: number;
  readonly difference?: string;
}

export interface ReplayOptions {
  readonly plan: Plan;
  readonly task: Task;
  readonly events: readonly TraceEvent[];
  readonly context: RunContext;
}

export interface Rerun {
  readonly result: EpisodeResult;
  /** Set if it stopped at a request that the record lacks. */
  readonly firstNew?: { readonly step: number; readonly difference: string };
  readonly hasUnusedReplies: boolean;
}

/** A request that ends an episode like this has no recorded reply. */
const REFUSED_STOPS: readonly Stop[] = ["overflow", "format_error", "refusal"];

export async function replay(record: EpisodeRecord, options: ReplayOptions): Promise<Replay> {
  const episode = episodeId(record);
  const { result, firstNew, hasUnusedReplies } = await rerun(record, options);
  if (firstNew) return { episode, same: false, ...firstNew };
  const before = gradesInWords(record);
  const changed = gradesInWords(result).filter((grade) => !before.includes(grade));
  if (hasUnusedReplies) changed.push("it makes fewer requests");
  if (changed.length === 0) return { episode, same: true };
  return { episode, same: false, difference: `no request differs, but now ${changed.join("; ")}` };
}

/** Calls no model. A recall question that the record lacks goes unanswered. */
export async function rerun(
  record: EpisodeRecord,
  options: ReplayOptions & Pick<EpisodeSetup, "hooks"> & { probes?: boolean; onEvent?: RecorderOptions["onEvent"] },
): Promise<Rerun> {
  const { plan, task, events, context } = options;
  const journal = new Journal(events.filter(isFinishedCall));
  const hasWorkLeft = (): boolean => journal.unusedPurposes().some((purpose) => !/^(probe|judge)$/.test(purpose));
  let unknownPurpose: string | undefined;
  const model: Model = (request) => {
    const recorded = journal.take(request);
    if (recorded) return Promise.resolve(recorded.reply);
    if (request.purpose === "probe") return Promise.reject(new TurnStopped("provider_error", "It was not asked then"));
    if (REFUSED_STOPS.includes(record.stop) && !hasWorkLeft()) {
      return Promise.reject(new TurnStopped(record.stop, record.detail ?? ""));
    }
    unknownPurpose = request.purpose;
    return Promise.reject(new TurnStopped("cancelled", ""));
  };

  const arm = plan.arms.find(({ name }) => name === record.arm)!;
  const recorder = new Recorder({ defaultModel: arm.model, onEvent: options.onEvent });
  const workspace = new Workspace(join(context.folder, episodeId(record)), task.workspace);
  try {
    const result = await runEpisode({
      ...sharedSetupOf(plan),
      task,
      arm,
      nonce: headerOf(events)?.nonce ?? "",
      connect: () => model,
      recorder,
      workspace,
      context,
      probes: options.probes ?? false,
      hooks: options.hooks ?? [],
    });
    if (!unknownPurpose) {
      recordFinalFiles(workspace, recorder);
      return { result, hasUnusedReplies: hasWorkLeft() };
    }
    const step = stepsOf(result.trajectory).length + Number(unknownPurpose !== "agent");
    const difference = firstDifference(historyOf(trajectoryIn(events, plan)), historyOf(result.trajectory)) ??
      `the history is the same, so the strategy, a prompt or a tool's definition changed this ${unknownPurpose} request`;
    return { result, firstNew: { step, difference }, hasUnusedReplies: true };
  } finally {
    workspace.remove();
  }
}

function gradesInWords({ stop, checks, constraints }: Grades & { stop: Stop }): string[] {
  return [
    `the verdict is ${verdictOf({ stop, checks, constraints })}, with stop ${stop}`,
    ...checks.map(({ name, passed }) => `the check "${name}" ${passed ? "passes" : "fails"}`),
    ...constraints.map(({ id, behaviour }) => `the rule ${id} is ${behaviour}`),
  ];
}

function firstDifference(recorded: readonly Message[], now: readonly Message[]): string | undefined {
  const index = now.findIndex((message, index) => !recorded[index] || sentHash(message) !== sentHash(recorded[index]));
  if (index < 0) return undefined;
  const { was, now: is } = changeIn(recorded[index]?.content ?? "", now[index]!.content);
  return `message ${index} (${now[index]!.role}) was ${JSON.stringify(was)}, and is now ${JSON.stringify(is)}`;
}
