/** Runs the episodes that a result folder lacks. A new experiment is the case in which it lacks them all. */
import { join } from "node:path";
import type { Charge } from "../analysis/cost.ts";
import type { Plan } from "../experiment/plan.ts";
import { type EpisodeKey, episodesOf, keyOf, runEach } from "../experiment/scheduler.ts";
import { groupBy } from "../math/totals.ts";
import { Provider, type ProviderAccess } from "../models/provider.ts";
import type { SpendLimit } from "../models/spend_limit.ts";
import type { RunContext } from "../runners/run_context.ts";
import type { Task } from "../task/task.ts";
import { readTrace } from "../trajectory/trace.ts";
import { continueTrace, traceName } from "./attempts.ts";
import { allCharges, latest, readResults, type Results, traceNames, trajectoryIn } from "./read.ts";
import type { EpisodeRecord } from "./record.ts";
import { type AttemptOptions, runAttempt } from "./run_attempt.ts";
import type { ResultFolder } from "./store.ts";

export interface RunOptions extends Pick<ProviderAccess, "keys" | "adapter">, Pick<AttemptOptions, "play"> {
  readonly tasks: readonly Task[];
  readonly store: ResultFolder;
  readonly context: RunContext;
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
  /** The spending limit that was reached, if any. */
  readonly limit: string | undefined;
  /** Every episode finished, but the last calls reached the limit. */
  readonly isComplete: boolean;
}

/** Saves each episode as it ends. Says why, if some did not finish or a spending limit was reached. */
export async function runPlan(plan: Plan, options: RunOptions): Promise<EarlyStop | undefined> {
  const provider = new Provider(plan, { ...options, signal: options.context.signal });
  const earlier = readResults(options.store.folder);
  chargeEarlier(provider.spending, earlier);
  const settled = new Set(latest(earlier).filter(({ verdict }) => verdict !== "error").map(keyOf));
  const errors = groupBy(earlier.records, keyOf);
  const all = episodesOf(plan);
  const waiting = all.filter((key) => !settled.has(keyOf(key)));

  let done = all.length - waiting.length;
  let running = 0;
  const report = (record?: EpisodeRecord): void => {
    const { dollars } = provider.spending;
    options.onProgress?.({ done, running, total: all.length, dollars, ...record && { record } });
  };
  await runEach(waiting, {
    concurrency: plan.settings.concurrency,
    provider,
    async run(key) {
      running++;
      const attemptOptions = { ...options, plan, provider, onCall: report };
      const record = await runOrResume(key, { ...attemptOptions, errors: errors.get(keyOf(key)) ?? [] })
        .finally(() => running--);
      if (record) done++;
      report(record);
    },
  });
  const isComplete = done === all.length;
  const limit = provider.spending.passedLimit;
  const reason = isComplete ? limit : provider.stopped;
  return reason === undefined ? undefined : { reason, canResume: !provider.hasRejectedSetting, limit, isComplete };
}

/** A sum with an unreported part is unknown, so then each call is charged by itself, as it was the first time. */
function chargeEarlier(spending: SpendLimit, results: Results): void {
  const charges = allCharges(results);
  const isKnown = ({ model, usage }: Charge): boolean => {
    const lacksBill = spending.awaitsFirstCost(model) && usage.billed === undefined && usage.prompt !== 0;
    return !Object.values(usage).includes(null) && !lacksBill;
  };
  if (charges.every(isKnown)) {
    for (const { model, usage } of charges) spending.charge(model, usage);
    return;
  }
  const countedLater = new Set(results.continued);
  for (const name of traceNames(results.folder).filter((name) => !countedLater.has(name))) {
    const { calls } = trajectoryIn(readTrace(join(results.folder, name)), results.plan);
    for (const { model, reply, estimatedTokens = 0 } of calls) {
      if (reply) spending.chargeCall(model, reply, estimatedTokens);
    }
  }
}

/**
 * Goes on from the last of `errors`, and starts afresh if its recorded calls turn out to be at fault. Gives nothing for
 * an episode that was cancelled. Its trace stays, and the next call goes on from there.
 */
async function runOrResume(
  key: EpisodeKey,
  { errors, ...options }: AttemptOptions & { errors: readonly EpisodeRecord[] },
): Promise<EpisodeRecord | undefined> {
  const attempt = errors.length + 1;
  const lastError = errors.at(-1);
  if (lastError) continueTrace(lastError, { folder: options.store.folder, name: traceName(key, attempt) });
  const end = await runAttempt({ ...key, attempt }, options);
  const failsAgain = end?.isStuck && end.record.continues && end.record.stop === lastError?.stop;
  return failsAgain ? (await runAttempt({ ...key, attempt: attempt + 1 }, options))?.record : end?.record;
}
