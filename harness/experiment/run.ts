import { join } from "node:path";
import { type Model, TurnStopped, type Usage } from "../agent/seams.ts";
import { connect } from "../models/endpoint.ts";
import { ProviderFault } from "../models/faults.ts";
import { PrefixCache } from "../models/mock/cache.ts";
import { mockHandler } from "../models/mock/server.ts";
import { addUsage, NO_USAGE } from "../models/prices.ts";
import { diffFiles } from "../sandbox/diff.ts";
import { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import type { Arm } from "./arms.ts";
import { runEpisode } from "./episode.ts";
import { episodesOf, nonceOf, type Plan } from "./plan.ts";
import { type EpisodeKey, type EpisodeRecord, recordOf, usageIn } from "./record.ts";
import type { Stage } from "./stage.ts";
import { episodeId, type Store } from "./store.ts";
import { traceEncoder } from "./trace.ts";
import { Wallet } from "./wallet.ts";

export interface RunOptions {
  readonly tasks: readonly Task[];
  readonly store: Store;
  readonly stage: Stage;
  readonly apiKey: string | undefined;
  readonly onProgress?: (progress: Progress) => void;
}

export interface Progress {
  readonly done: number;
  readonly running: number;
  readonly total: number;
  readonly dollars: number | null;
  /** The episode that has just ended. */
  readonly record?: EpisodeRecord;
}

export interface RunResult {
  readonly records: readonly EpisodeRecord[];
  /** Why some episodes did not run. */
  readonly stopped: string | undefined;
  /** What the episodes that did not finish have used. */
  readonly unfinished: Usage;
}

/** Runs a plan's episodes, several at a time, and saves each as it ends. */
export async function runPlan(plan: Plan, options: RunOptions): Promise<RunResult> {
  const { store, stage } = options;
  const { settings } = plan;
  const wallet = new Wallet(plan.prices, settings);
  const halt = new AbortController();
  const signal = AbortSignal.any([stage.signal, halt.signal]);
  const cache = new PrefixCache();
  const queue = episodesOf(plan);
  const records: EpisodeRecord[] = [];
  let running = 0;
  let unfinished = NO_USAGE;
  const report = (record?: EpisodeRecord): void =>
    options.onProgress?.({
      done: records.length,
      running,
      total: queue.length,
      dollars: wallet.dollars,
      ...record && { record },
    });

  function modelFor(task: Task, arm: Arm): Model {
    const mock = { seed: settings.seed, ruleLoss: settings.mock_rule_loss, cache };
    const connection = plan.simulated ? { handler: mockHandler([task.playbook], mock) } : { apiKey: options.apiKey };
    const model = wallet.paying(connect(plan, arm, connection));
    return async (request) => {
      // Calls in flight are paid for either way, so a limit lets them finish and only stops new ones.
      if (wallet.reached) throw new TurnStopped("cancelled", wallet.reached);
      try {
        return await model(request);
      } catch (error) {
        if (error instanceof ProviderFault && error.remedy === "halt") halt.abort(error);
        signal.throwIfAborted();
        throw error;
      } finally {
        report();
      }
    };
  }

  async function runOne(key: EpisodeKey): Promise<EpisodeRecord | undefined> {
    const task = options.tasks.find(({ name }) => name === key.task)!;
    const arm = plan.arms.find(({ name }) => name === key.arm)!;
    const nonce = nonceOf(key, { arm, salt: plan.salt });
    const workspace = new Workspace(join(stage.folder, episodeId(key)), task.workspace);
    const trace = store.openTrace(key);
    const encode = traceEncoder();
    const onEvent = (event: Parameters<typeof encode>[0]): void => trace.file.write(encode(event));
    try {
      onEvent({ type: "episode", version: 1, ...key, nonce, simulated: plan.simulated });
      const [model, window, probes] = [modelFor(task, arm), settings.context_window, settings.probes];
      const result = await runEpisode({
        ...stage,
        signal,
        task,
        arm,
        nonce,
        model,
        workspace,
        window,
        probes,
        onEvent,
      });
      if (result.stop === "cancelled") {
        return void (unfinished = addUsage(unfinished, usageIn(result.events, () => true)));
      }
      onEvent({ type: "diff", patch: diffFiles(task.workspace, workspace.files) });
      return recordOf(result, { ...key, simulated: plan.simulated, prices: plan.prices, trace: trace.name });
    } finally {
      trace.file.close();
      if (!settings.keep_workspaces) workspace.remove();
    }
  }

  const pending = queue.values();
  await Promise.all(Array.from({ length: settings.concurrency }, async () => {
    for (const key of pending) {
      if (signal.aborted || wallet.reached) return;
      running++;
      const record = await runOne(key).then((record) => {
        if (record) store.add(record);
        return record;
      }).catch((error) => void halt.abort(error));
      running--;
      if (record) records.push(record);
      report(record);
    }
  }));

  const cause = stage.signal.aborted ? "it was interrupted" : halt.signal.reason?.message ?? wallet.reached;
  return { records, stopped: records.length < queue.length ? cause : undefined, unfinished };
}
