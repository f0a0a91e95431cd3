import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { Model, Usage } from "../agent/seams.ts";
import { runEpisode } from "../experiment/episode.ts";
import { episodesOf, nonceOf, type Plan } from "../experiment/plan.ts";
import { isDiskFull } from "../input/errors.ts";
import { ProviderFault } from "../models/faults.ts";
import { Provider } from "../models/provider.ts";
import type { FailedTry, SpendLimit } from "../models/spend_limit.ts";
import { failedCall } from "../runners/metering.ts";
import type { RunContext } from "../runners/run_context.ts";
import { diffFiles } from "../sandbox/diff.ts";
import { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { headerOf, readTrace, TraceFile } from "../trajectory/trace.ts";
import { continueTrace, traceName } from "./attempts.ts";
import { type CallEvent, isFinishedCall, Journal, recordedResults } from "./journal.ts";
import { latest, readResults, type Results, traceNames, usagesIn } from "./read.ts";
import { type EpisodeKey, type EpisodeRecord, keyOf, recordOf } from "./record.ts";
import { episodeId, type ResultFolder } from "./store.ts";

export interface RunOptions {
  readonly tasks: readonly Task[];
  readonly store: ResultFolder;
  readonly context: RunContext;
  readonly apiKey: string | undefined;
  /** A model in place of the plan's backend. */
  readonly adapter?: Model | undefined;
  readonly onProgress?: (progress: RunProgress) => void;
}

export interface RunProgress {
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
  const provider = new Provider(plan, { ...options, signal: options.context.signal });
  const earlier = readResults(options.store.folder);
  chargeEarlier(provider.spending, earlier);
  const settled = new Set(latest(earlier).filter(({ verdict }) => verdict !== "error").map(keyOf));
  const attempts = new Map<string, EpisodeRecord[]>();
  for (const record of earlier.records) attempts.set(keyOf(record), [...attempts.get(keyOf(record)) ?? [], record]);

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
    const errors = attempts.get(keyOf(key)) ?? [];
    const record = await runOne(key, errors, { ...options, plan, provider, onCall: report })
      .catch((error) => provider.halt(error));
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
  const countedLater = new Set(results.continued);
  for (const name of traceNames(results.folder).filter((name) => !countedLater.has(name))) {
    for (const event of readTrace(join(results.folder, name))) {
      if (event.type === "call") spending.chargeCall(event.reply, event.estimated);
    }
  }
}

interface EpisodeOptions extends RunOptions {
  readonly plan: Plan;
  readonly provider: Provider;
  onCall(): void;
}

/**
 * Goes on from the last of `errors`, and starts afresh if its recorded calls turn out to be at fault. Gives nothing for
 * an episode that was cancelled. Its trace stays, and the next call goes on from there.
 */
async function runOne(
  key: EpisodeKey,
  errors: readonly EpisodeRecord[],
  options: EpisodeOptions,
): Promise<EpisodeRecord | undefined> {
  const attempt = errors.length + 1;
  const lastError = errors.at(-1);
  if (lastError) continueTrace(lastError, { folder: options.store.folder, name: traceName(key, attempt) });
  const end = await runAttempt(key, attempt, options);
  const failsAgain = end?.isStuck && end.record.continues && end.record.stop === lastError?.stop;
  return failsAgain ? (await runAttempt(key, attempt + 1, options))?.record : end?.record;
}

interface AttemptEnd {
  readonly record: EpisodeRecord;
  /** It used up the recorded replies, and then ended with no new request, or with one that the server will never take. */
  readonly isStuck: boolean;
}

async function runAttempt(
  key: EpisodeKey,
  attempt: number,
  { plan, tasks, store, context, provider, onCall }: EpisodeOptions,
): Promise<AttemptEnd | undefined> {
  const { settings, simulated, prices } = plan;
  const task = tasks.find(({ name }) => name === key.task)!;
  const arm = plan.arms.find(({ name }) => name === key.arm)!;
  const name = traceName(key, attempt);
  const trace = new TraceFile(join(store.folder, name));
  const journal = new Journal(trace.earlier);
  const resumed = trace.earlier.some(isFinishedCall);
  const header = headerOf(trace.earlier);
  const continues = header?.continues;
  // A fresh attempt needs a new nonce, since a real provider still has the failed one in its cache.
  const nonce = header?.nonce ?? nonceOf(key, { arm, salt: plan.salt, attempt: simulated ? 1 : attempt });

  // Failed tries, and calls that the episode no longer makes, were paid for all the same.
  const unused: CallEvent[] = [];
  const addUnused = (call: CallEvent): void => {
    unused.push(call);
    trace.write(call);
  };
  const onFailedTry = (failed: FailedTry): void => addUnused(failedCall(failed));
  const abandonRest = (): void => {
    for (const call of journal.drain()) addUnused(call.purpose === "failed" ? call : { ...call, purpose: "abandoned" });
  };
  let newRequests = 0;
  let rejectedRequests = 0;
  const connect = (onRetry: (cause: string) => void): Model => {
    const use = { playbook: task.playbook, onRetry, onFailedTry, wasAccepted: continues !== undefined };
    const live = provider.model(arm, use);
    // Every arm is judged with the first arm's model settings.
    const judge = provider.model(plan.arms[0]!, use);
    return async (request) => {
      const recorded = journal.take(request);
      recorded?.retries.forEach(onRetry);
      if (recorded) return recorded.reply;
      journal.takeLastRetries().forEach(onRetry);
      abandonRest();
      trace.replaceEarlier();
      newRequests++;
      try {
        return await (request.purpose === "judge" ? judge : live)(request);
      } catch (error) {
        if (error instanceof ProviderFault && error.remedy === "give_up") rejectedRequests++;
        throw error;
      } finally {
        onCall();
      }
    };
  };

  let workspace: Workspace | undefined;
  try {
    workspace = new Workspace(join(context.folder, episodeId(key)), task.workspace);
    trace.write({ type: "episode", version: 1, ...key, nonce, simulated, ...continues && { continues } });
    const result = await runEpisode({
      ...{ ...context, signal: provider.signal, task, arm, nonce, workspace, connect },
      ...{ window: settings.context_window, probes: settings.probes, lead: plan.fork?.lead },
      hooks: [recordedResults(trace.earlier)],
      onEvent: (event) => trace.write(event),
    });
    if (result.stop === "cancelled") return undefined;
    if (result.stop === "machine_error" && isDiskFull(result.detail)) throw new Error(result.detail);
    // If the machine failed before the episode caught up, the earlier trace has the same calls and more to go on from.
    const isBehind = result.stop === "machine_error" && journal.hasReplies;
    abandonRest();
    if (!isBehind) trace.replaceEarlier();
    trace.write({ type: "diff", patch: diffFiles(workspace.start, workspace.entries) });
    const record = recordOf({ ...result, events: [...result.events, ...unused] }, {
      ...key,
      simulated,
      prices,
      trace: name,
      resumed,
      continues,
    });
    store.add(record);
    return { record, isStuck: !isBehind && newRequests === rejectedRequests };
  } finally {
    trace.close();
    if (settings.keep_workspaces) workspace?.folder();
    else workspace?.remove();
    workspace?.close();
  }
}
