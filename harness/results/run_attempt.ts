/** Runs one attempt at an episode into a result folder. It goes on from the attempt's trace, if there is one. */
import { join } from "node:path";
import type { Model } from "../agent/seams.ts";
import { type Play, runEpisode, sharedSetupOf } from "../experiment/episode.ts";
import type { Plan } from "../experiment/plan.ts";
import { episodeId, type EpisodeKey, nonceOf } from "../experiment/scheduler.ts";
import { isDiskFull } from "../input/errors.ts";
import { type ModelSetup, priceListOf } from "../models/endpoint.ts";
import { ProviderFault } from "../models/faults.ts";
import type { ModelUse, Provider } from "../models/provider.ts";
import { recordFinalFiles } from "../runners/file_recorder.ts";
import { failedCall } from "../runners/metering.ts";
import { recordedResults } from "../runners/replayed_steps.ts";
import type { RunContext } from "../runners/run_context.ts";
import { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { headerOf, isFinishedCall } from "../trajectory/events.ts";
import { Recorder } from "../trajectory/recorder.ts";
import { TraceFile } from "../trajectory/trace.ts";
import { historyOf } from "../trajectory/trajectory.ts";
import { traceName } from "./attempts.ts";
import { saveCaseDetails } from "./case_details.ts";
import { Journal } from "./journal.ts";
import { trajectoryIn } from "./read.ts";
import { type EpisodeRecord, recordOf } from "./record.ts";
import type { ResultFolder } from "./store.ts";

export interface AttemptOptions {
  readonly plan: Plan;
  readonly tasks: readonly Task[];
  readonly store: ResultFolder;
  readonly context: RunContext;
  readonly provider: Provider;
  readonly play?: Play | undefined;
  /** Called after each call that reached a model. */
  onCall(): void;
}

export interface AttemptEnd {
  readonly record: EpisodeRecord;
  /** It used up the recorded replies, and then ended with no new request, or with one that the server will never take. */
  readonly isStuck: boolean;
}

/** Gives nothing for an episode that was cancelled. */
export async function runAttempt(
  key: EpisodeKey & { attempt: number },
  { plan, tasks, store, context, provider, play = runEpisode, onCall }: AttemptOptions,
): Promise<AttemptEnd | undefined> {
  const { attempt, ...episode } = key;
  const { simulated } = plan;
  const task = tasks.find(({ name }) => name === key.task)!;
  const arm = plan.arms.find(({ name }) => name === key.arm)!;
  const name = traceName(key, attempt);
  const trace = new TraceFile(join(store.folder, name), { contents: store.contents, isBatched: true });
  const header = headerOf(trace.earlier);
  const continues = header?.continues;
  // A fresh attempt needs a new nonce, since a real provider still has the failed one in its cache.
  const starts = attempt + (arm.agent ? trace.earlier.length : 0);
  const newNonce = nonceOf(key, { arm, salt: plan.salt, attempt: simulated ? 1 : starts });
  const nonce = arm.agent ? newNonce : header?.nonce ?? newNonce;
  const recorder = new Recorder({ defaultModel: arm.model, onEvent: trace.write });
  const calls = new ResumedCalls({ trace, recorder, provider, onCall });

  let workspace: Workspace | undefined;
  try {
    workspace = new Workspace(join(context.folder, episodeId(key)), task.workspace);
    recorder.add({ type: "episode", version: 1, ...episode, nonce, simulated, ...continues && { continues } });
    recorder.add({ type: "models", models: priceListOf(plan.models) });
    // An external agent's state is in its own process and home, so it starts again.
    if (arm.agent) calls.abandonRest();
    const result = await play({
      ...sharedSetupOf(plan),
      task,
      arm,
      nonce,
      recorder,
      workspace,
      context: { ...context, signal: provider.signal },
      // What a server rejects in an external agent's request is no setting of ours.
      connect: (setup, forwarding) =>
        calls.model(setup, {
          playbook: task.playbook,
          forwarding,
          wasAccepted: continues !== undefined || forwarding !== undefined,
        }),
      hooks: [recordedResults(historyOf(trajectoryIn(trace.earlier, plan)))],
    });
    if (result.stop === "cancelled") return undefined;
    if (result.stop === "machine_error" && isDiskFull(result.detail)) throw new Error(result.detail);
    // If the machine failed before the episode caught up, the earlier trace has the same calls and more to go on from.
    const isBehind = result.stop === "machine_error" && calls.journal.hasReplies;
    calls.abandonRest();
    if (!isBehind) trace.replaceEarlier();
    recordFinalFiles(workspace, recorder);
    const resumed = !arm.agent && trace.earlier.some(isFinishedCall);
    const record = recordOf(result, { ...episode, simulated, trace: name, resumed, continues });
    const details = result.cases?.map(({ details }) => details);
    if (details) saveCaseDetails(record, { folder: store.folder, details });
    store.add(record);
    return { record, isStuck: !isBehind && !calls.hasUsefulRequest };
  } finally {
    trace.close();
    if (plan.settings.keep_workspaces) workspace?.folder();
    else workspace?.remove();
    workspace?.close();
  }
}

/** Answers from the earlier trace for as long as the requests are the same, and then from the provider. */
class ResumedCalls {
  readonly journal: Journal;
  /** Whether it made a new request that the server did not reject for good. */
  hasUsefulRequest = false;

  constructor(readonly parts: { trace: TraceFile; recorder: Recorder; provider: Provider; onCall(): void }) {
    this.journal = new Journal(parts.trace.earlier);
  }

  model(setup: ModelSetup, use: ModelUse): Model {
    const { trace, recorder, provider, onCall } = this.parts;
    const onRetry = (detail: string): void => recorder.add({ type: "notice", kind: "retry", detail });
    const live = provider.model(setup, { ...use, onRetry, onFailedTry: (failed) => recorder.add(failedCall(failed)) });
    return async (request) => {
      const recorded = this.journal.take(request);
      recorded?.retries.forEach(onRetry);
      if (recorded) return recorded.reply;
      this.journal.takeLastRetries().forEach(onRetry);
      this.abandonRest();
      trace.replaceEarlier();
      try {
        const reply = await live(request);
        this.hasUsefulRequest = true;
        return reply;
      } catch (error) {
        this.hasUsefulRequest ||= !(error instanceof ProviderFault && error.remedy === "give_up");
        throw error;
      } finally {
        onCall();
      }
    };
  }

  /** Calls that the episode no longer makes were paid for all the same. */
  abandonRest(): void {
    for (const { input: _input, tools: _tools, ...call } of this.journal.drain()) {
      this.parts.recorder.add(call.purpose === "failed" ? call : { ...call, purpose: "abandoned" });
    }
  }
}
