/** Finding again what a stored experiment names. */
import { basename, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ModelTable } from "../experiment/model_table.ts";
import { firstModel, type Plan, type PlannedTask } from "../experiment/plan.ts";
import { episodeId } from "../experiment/scheduler.ts";
import type { Config } from "../experiment/settings.ts";
import { nearest, UsageError } from "../input/errors.ts";
import { BACKEND_VARIABLE, backendOf, type Endpoints, type ModelId, type ReadVariable } from "../models/endpoint.ts";
import type { Prices } from "../models/prices.ts";
import { latest, readResults, type Results } from "../results/read.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { statOf } from "../sandbox/files.ts";
import { isComposed } from "../task/composed/names.ts";
import { loadTasks, pathOrName } from "../task/load.ts";
import { ALLOW_IN_TASK } from "../task/secrets.ts";
import { startOf } from "../task/start.ts";
import type { Task } from "../task/task.ts";
import { some } from "../text/format.ts";
import type { Access } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { environment } from "./config.ts";
import { resultFolder } from "./grant_paths.ts";

interface Search {
  readonly folder: string;
  readonly access: Access;
  /** Where the tasks are now, if they have moved. */
  readonly names?: readonly string[] | undefined;
  readonly tags?: readonly string[] | undefined;
  readonly skip?: readonly string[] | undefined;
  readonly mayDiffer?: boolean;
  /** Its model may be another, which has not had the tasks' secret files. */
  readonly isNewExperiment?: boolean;
}

/** The plan's settings, with the paths as the user would give them in the current folder. */
export function storedConfig({ config, settings, started_in }: Plan, folder: string): Config & { tasks: string[] } {
  const here = (name: string): string => pathOrName(name, resolve(folder, started_in));
  return { ...config, tasks: settings.tasks.map(here), ...config.plugins && { plugins: config.plugins.map(here) } };
}

/**
 * The variables that would give the plan's models again. A stored config names no backend, model or address that came
 * from the environment of that day.
 */
export function storedVariables(plan: Plan): ReadVariable {
  const variables = new Map([[BACKEND_VARIABLE, firstModel(plan).backend]]);
  for (const endpoint of Object.values(plan.models).reverse()) {
    const { env } = backendOf(endpoint);
    if (!env) continue;
    variables.set(`${env}_MODEL`, endpoint.model);
    variables.set(`${env}_BASE_URL`, endpoint.base_url);
  }
  return (name) => variables.get(name);
}

/** A table that gives the plan's models, and any other backend's as the environment has them now. */
export function storedModelTable(plan: Plan): ModelTable {
  const stored = storedVariables(plan);
  const current = environment();
  return new ModelTable((name) => stored(name) ?? current(name));
}

/** The one model that --prices is for: the one that --model names, the only one, or the only one with no price. */
export function modelToPrice(models: Endpoints, named: unknown): ModelId {
  const ids = Object.keys(models);
  const unpriced = ids.filter((id) => !models[id]!.prices);
  const [wanted, second] = named === undefined
    ? ids.length === 1 ? ids : unpriced
    : ids.filter((id) => id === named || models[id]!.model === named);
  if (wanted && !second) return wanted;
  throw new UsageError(`Say which model the prices are for, with --model and one of: ${ids.join(", ")}`);
}

/** Hashes of format version 1 count files such as .DS_Store. These pick those that can have been there: all, or the older. */
export function litterAsStored({ created }: Plan): ((path: string) => boolean)[] {
  return [() => true, (path) => Number(statOf(path)?.mtime) <= Date.parse(created)];
}

/** The tasks as they load today, or else as they loaded when the plan was made, with litter or with secret files. */
async function loadAsStored(plan: Plan, search: Search): Promise<Task[]> {
  const { folder, access, names, tags, skip } = search;
  const planned = (task: Task): PlannedTask | undefined => plan.tasks.find(({ name }) => name === task.name);
  const isChanged = (task: Task): boolean => (planned(task) ?? task).hash !== task.hash;
  const loadWithLitter = async (keepsSecrets: boolean): Promise<Task[]> => {
    const load = (keepsLitter?: (path: string) => boolean): Promise<Task[]> =>
      loadTasks(names ?? storedConfig(plan, folder).tasks, {
        passed: access.passed,
        keepsLitter,
        keepsSecrets,
        skip: skip ?? (names ? undefined : plan.config.skip),
        tags: tags ?? plan.settings.tags,
      });
    const found = await load();
    for (const keepsLitter of litterAsStored(plan)) {
      const again = found.some(isChanged) ? await load(keepsLitter) : [];
      for (const [index, task] of again.entries()) {
        if (isChanged(found[index]!) && !isChanged(task)) found[index] = task;
      }
    }
    return found;
  };

  const found = await loadWithLitter(false);
  const mayHaveHadSecrets = (task: Task): boolean => !!task.secretsLeftOut && isChanged(task);
  if (!found.some(mayHaveHadSecrets)) return found;
  const whole = await loadWithLitter(true);
  return found.map((task, index) => {
    if (!mayHaveHadSecrets(task)) return task;
    const { start } = planned(task)!;
    // Results without a `start` are older than the leaving out.
    const hadSecrets = start ? start.files === startOf(whole[index]!).files : search.mayDiffer;
    if (!hadSecrets && isChanged(whole[index]!)) return task;
    const fact = `${folder} gave the model the secret files of the task "${task.name}": ${some(task.secretsLeftOut!)}.`;
    if (search.isNewExperiment) throw new UsageError(`${fact}\nTo give such a file again, ${ALLOW_IN_TASK}`);
    access.tell?.(`${fact} They stay in the task, so that all its episodes start alike.`);
    return whole[index]!;
  });
}

/** The plan's tasks, in its order. Refuses one that is gone, or has changed. */
export async function storedTasks(plan: Plan, search: Search): Promise<Task[]> {
  const { folder, names, mayDiffer } = search;
  if (plan.cases) {
    throw new UsageError(`${folder} is from recompact, which runs no task. Use report, compare or --resume`);
  }
  const found = await loadAsStored(plan, search);
  // Older results ran the suite `long` before it had composed tasks.
  const isNewInSuite = (task: Task): boolean => isComposed(task) && isDeepStrictEqual(names, plan.settings.tasks);
  const extra = names && !mayDiffer && !plan.fork &&
    found.find((task) => !plan.tasks.some(({ name }) => name === task.name) && !isNewInSuite(task));
  if (extra) throw new UsageError(`${folder} did not run the task "${extra.name}". Leave --tasks out`);
  return plan.tasks.map(({ name, hash }) => {
    const task = found.find((task) => task.name === name);
    if (!task) {
      throw new UsageError(`${folder} ran the task "${name}", which cannot be found. Say where it is with --tasks`);
    }
    if (task.hash !== hash && !mayDiffer) {
      throw new UsageError(`The task "${name}" has changed since ${folder} began. Restore it, or start anew`);
    }
    return task;
  });
}

/** The experiment that the operand names, and the episode that --episode names. A trace's path names both. */
export function storedEpisode(
  { operands, values }: Invocation,
): { results: Results; record: EpisodeRecord | undefined } {
  if (operands.length !== 1) throw new UsageError("Name one experiment's folder, or one of its traces");
  const folder = resultFolder(operands[0]!);
  const results = readResults(folder);
  const wanted = folder === operands[0] ? values.episode : operands[0];
  return { results, record: wanted === undefined ? undefined : findEpisode(results, String(wanted)) };
}

export function findEpisode(results: Results, wanted: string): EpisodeRecord {
  const records = latest(results);
  const id = basename(wanted).replace(/(\.attempt\d+)?\.jsonl$/, "");
  const spellings = (record: EpisodeRecord): string[] =>
    [".", "/"].map((mark) => [record.task, record.arm, record.run].join(mark));
  const record = records.find((record) => episodeId(record) === id || spellings(record).includes(wanted));
  if (record) return record;
  const hint = records.length > 0 ? `Did you mean ${nearest(id, records.map(episodeId))}?` : "None has finished";
  throw new UsageError(`${results.folder} has no finished episode "${wanted}". ${hint}`);
}

/** Calls are marked as long when they are made, so only that size can be priced later. */
export function requireSameTier(prices: Prices | null, asRun: Prices | null): void {
  if (!prices?.long || prices.long.above === asRun?.long?.above) return;
  throw new UsageError(
    `These results do not say which calls had more than ${prices.long.above} tokens in. Leave "long" out of the prices`,
  );
}
