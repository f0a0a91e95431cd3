import { join } from "node:path";
import pLimit from "p-limit";
import { diffFiles } from "../sandbox/diff.ts";
import { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { runEpisode } from "./episode.ts";
import { episodesOf, nonceOf, type Plan } from "./plan.ts";
import { Provider } from "./provider.ts";
import { type EpisodeKey, type EpisodeRecord, recordOf } from "./record.ts";
import type { Stage } from "./stage.ts";
import { episodeId, type Store } from "./store.ts";
import { traceEncoder } from "./trace.ts";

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

/** Runs a plan's episodes, several at a time, and saves each as it ends. Says why, if some did not finish. */
export async function runPlan(plan: Plan, options: RunOptions): Promise<string | undefined> {
  const provider = new Provider(plan, { apiKey: options.apiKey, signal: options.stage.signal });
  const queue = episodesOf(plan);
  const limit = pLimit(plan.settings.concurrency);
  let [done, running] = [0, 0];
  const report = (record?: EpisodeRecord): void =>
    options.onProgress?.({
      done,
      running,
      total: queue.length,
      dollars: provider.wallet.dollars,
      ...record && { record },
    });

  await limit.map(queue, async (key) => {
    if (provider.stopped) return;
    running++;
    const record = await runOne(key, { ...options, plan, provider, onCall: report }).catch((error) =>
      provider.halt(error)
    );
    running--;
    if (record) done++;
    report(record ?? undefined);
  });
  return done < queue.length ? provider.stopped : undefined;
}

/** Gives nothing for an episode that was cancelled. Its trace stays, and holds what it spent. */
async function runOne(
  key: EpisodeKey,
  { plan, tasks, store, stage, provider, onCall }: RunOptions & { plan: Plan; provider: Provider; onCall(): void },
): Promise<EpisodeRecord | undefined> {
  const { settings, simulated, prices } = plan;
  const task = tasks.find(({ name }) => name === key.task)!;
  const arm = plan.arms.find(({ name }) => name === key.arm)!;
  const nonce = nonceOf(key, { arm, salt: plan.salt });
  const workspace = new Workspace(join(stage.folder, episodeId(key)), task.workspace);
  const trace = store.openTrace(key);
  const encode = traceEncoder();
  try {
    trace.file.write(encode({ type: "episode", version: 1, ...key, nonce, simulated }));
    const result = await runEpisode({
      ...stage,
      signal: provider.signal,
      task,
      arm,
      nonce,
      workspace,
      window: settings.context_window,
      probes: settings.probes,
      connect: (onRetry) => provider.model(arm, { playbook: task.playbook, onRetry }),
      onEvent(event) {
        trace.file.write(encode(event));
        if (event.type === "call") onCall();
      },
    });
    if (result.stop === "cancelled") return undefined;
    trace.file.write(encode({ type: "diff", patch: diffFiles(workspace.start, workspace.files) }));
    const record = recordOf(result, { ...key, simulated, prices, trace: trace.name });
    store.add(record);
    return record;
  } finally {
    trace.file.close();
    if (!settings.keep_workspaces) workspace.remove();
  }
}
