import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { Model, Usage } from "../agent/seams.ts";
import { isDiskFull } from "../input/errors.ts";
import { diffFiles } from "../sandbox/diff.ts";
import { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { runEpisode } from "./episode.ts";
import { type CallEvent, Journal, recordedResults } from "./journal.ts";
import { failedCall } from "./metering.ts";
import { episodesOf, nonceOf, type Plan } from "./plan.ts";
import { Provider } from "./provider.ts";
import { type EpisodeKey, type EpisodeRecord, keyOf, recordOf } from "./record.ts";
import { latest, readResults, type Results, traceNames, usagesIn } from "./results.ts";
import type { FailedTry, SpendLimit } from "./spend_limit.ts";
import type { Stage } from "./stage.ts";
import { episodeId, type Store } from "./store.ts";
import { readTrace, TraceFile } from "./trace.ts";

export interface RunOptions {
  readonly tasks: readonly Task[];
  readonly store: Store;
  readonly stage: Stage;
  readonly apiKey: string | undefined;
  /** A model in place of the plan's backend. */
  readonly adapter?: Model | undefined;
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

export interface EarlyStop {
  readonly reason: string;
  readonly canResume: boolean;
}

/**
 * Runs the plan's episodes that the store does not yet hold a verdict for, several at a time, and saves each as it ends.
 * Says why, if some did not finish.
 */
export async function runPlan(plan: Plan, options: RunOptions): Promise<EarlyStop | undefined> {
  const provider = new Provider(plan, { ...options, signal: options.stage.signal });
  const earlier = readResults(options.store.folder);
  chargeEarlier(provider.spending, earlier);
  const settled = new Set(latest(earlier).filter(({ verdict }) => verdict !== "error").map(keyOf));
  const tries = new Map<string, number>();
  for (const record of earlier.records) tries.set(keyOf(record), (tries.get(keyOf(record)) ?? 0) + 1);

  const all = episodesOf(plan);
  const queue = all.filter((key) => !settled.has(keyOf(key)));
  let [done, running] = [all.length - queue.length, 0];
  const report = (record?: EpisodeRecord): void =>
    options.onProgress?.({
      done,
      running,
      total: all.length,
      dollars: provider.spending.dollars,
      ...record && { record },
    });

  await pLimit(plan.settings.concurrency).map(queue, async (key) => {
    // A mock episode may never leave the microtask queue, where no signal, timer or finalizer runs.
    await sleep(0);
    if (provider.stopped) return;
    running++;
    const attempt = (tries.get(keyOf(key)) ?? 0) + 1;
    const record = await runOne(key, { ...options, plan, provider, attempt, onCall: report }).catch((error) =>
      provider.halt(error)
    );
    running--;
    if (record) done++;
    report(record ?? undefined);
  });
  if (done === all.length || !provider.stopped) return undefined;
  return { reason: provider.stopped, canResume: !provider.hasRejectedSetting };
}

/** A sum with an unreported part is unknown, so then each call is charged by itself, as it was the first time. */
function chargeEarlier(spending: SpendLimit, results: Results): void {
  const usages = usagesIn(results);
  const needsBill = spending.awaitsFirstCost;
  const isKnown = (usage: Usage): boolean =>
    !Object.values(usage).includes(null) && (!needsBill || usage.billed !== undefined || usage.prompt === 0);
  if (usages.every(isKnown)) return usages.forEach((usage) => spending.charge(usage));
  for (const name of traceNames(results.folder)) {
    for (const event of readTrace(join(results.folder, name))) {
      if (event.type === "call") spending.chargeCall(event.reply, event.estimated);
    }
  }
}

/** Gives nothing for an episode that was cancelled. Its trace stays, and the next call goes on from there. */
async function runOne(
  key: EpisodeKey,
  { plan, tasks, store, stage, provider, attempt, onCall }: RunOptions & {
    plan: Plan;
    provider: Provider;
    attempt: number;
    onCall(): void;
  },
): Promise<EpisodeRecord | undefined> {
  const { settings, simulated, prices } = plan;
  const task = tasks.find(({ name }) => name === key.task)!;
  const arm = plan.arms.find(({ name }) => name === key.arm)!;
  // A real provider still has the failed attempt in its cache.
  const nonce = nonceOf(key, { arm, salt: plan.salt, attempt: simulated ? 1 : attempt });
  const name = `traces/${episodeId(key)}${attempt > 1 ? `.attempt${attempt}` : ""}.jsonl`;
  const trace = new TraceFile(join(store.folder, name));
  const journal = new Journal(trace.earlier);
  const resumed = trace.earlier.some((event) => event.type === "call" && event.purpose !== "failed");

  // Failed tries, and calls that the episode no longer makes, were paid for all the same.
  const unused: CallEvent[] = [];
  const addUnused = (call: CallEvent): void => {
    unused.push(call);
    trace.write(call);
  };
  const onFailedTry = (failed: FailedTry): void => addUnused(failedCall(failed));
  const goLive = (): void => {
    for (const call of journal.drain()) addUnused(call.purpose === "failed" ? call : { ...call, purpose: "abandoned" });
    trace.replaceEarlier();
  };
  const connect = (onRetry: (cause: string) => void): Model => {
    const live = provider.model(arm, { playbook: task.playbook, onRetry, onFailedTry });
    // Every arm is judged with the first arm's model settings.
    const judge = provider.model(plan.arms[0]!, { playbook: task.playbook, onRetry, onFailedTry });
    return (request) => {
      const recorded = journal.take(request);
      recorded?.retries.forEach(onRetry);
      if (recorded) return Promise.resolve(recorded.reply);
      goLive();
      return (request.purpose === "judge" ? judge : live)(request).finally(onCall);
    };
  };

  let workspace: Workspace | undefined;
  try {
    workspace = new Workspace(join(stage.folder, episodeId(key)), task.workspace);
    trace.write({ type: "episode", version: 1, ...key, nonce, simulated });
    const result = await runEpisode({
      ...{ ...stage, signal: provider.signal, task, arm, nonce, workspace, connect },
      ...{ window: settings.context_window, probes: settings.probes, lead: plan.fork?.lead },
      hooks: [recordedResults(trace.earlier)],
      onEvent: (event) => trace.write(event),
    });
    if (result.stop === "cancelled") return undefined;
    if (result.stop === "machine_error" && isDiskFull(result.detail)) throw new Error(result.detail);
    goLive();
    trace.write({ type: "diff", patch: diffFiles(workspace.start, workspace.files) });
    const record = recordOf({ ...result, events: [...result.events, ...unused] }, {
      ...key,
      simulated,
      prices,
      trace: name,
      resumed,
    });
    store.add(record);
    return record;
  } finally {
    trace.close();
    if (settings.keep_workspaces) workspace?.folder();
    else workspace?.remove();
  }
}
