import { isDeepStrictEqual } from "node:util";
import type { Message } from "../agent/messages.ts";
import type { Extensions } from "../context/extensions.ts";
import { type Arm, shareOneModel } from "../experiment/arms.ts";
import { firstModel, makePlan, type Plan } from "../experiment/plan.ts";
import { episodeId } from "../experiment/scheduler.ts";
import type { Config } from "../experiment/settings.ts";
import { UsageError } from "../input/errors.ts";
import { requireTrace, trajectoryIn } from "../results/read.ts";
import { stepsOf } from "../trajectory/steps.ts";
import { historyOf } from "../trajectory/trajectory.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { configOf, extensionsFor } from "./config.ts";
import { launch, newRun } from "./launch.ts";
import { storedConfig, storedEpisode, storedModelTable, storedTasks } from "./stored.ts";

const MODEL_SETTINGS = ["backend", "model", "base_url", "prices", "api", "summary_model"];

export async function run(invocation: Invocation): Promise<number> {
  const { values } = invocation;
  const { results, record } = storedEpisode(invocation);
  if (!record) throw new UsageError("Name the episode to fork: --episode TASK.ARM.RUN");
  const { plan: source, folder } = results;
  const trajectory = trajectoryIn(requireTrace(record, results), source);
  const steps = stepsOf(trajectory);
  const last = steps.filter(({ reply }) => reply).length - 1;
  const step = Number(values.step);
  if (!Number.isInteger(step) || step < 0 || step > last) {
    throw new UsageError(`Give --step, from 0 to ${last}: the steps to keep before the arms part`);
  }

  const kept = historyOf(trajectory).slice(0, steps[step]!.call.position);
  const origin = source.arms.find(({ name }) => name === record.arm)!;
  if (origin.agent) {
    throw new UsageError(
      `The arm "${record.arm}" is an external agent, whose state is not stored. Fork an arm of our own loop`,
    );
  }
  if (origin.variants || origin.inject_error) {
    throw new UsageError(
      `The arm "${record.arm}" changed or blocked calls in ways that a fork cannot repeat. Fork an arm with no variants or injected error`,
    );
  }

  // A flag that names another backend or model drops what belongs to this one.
  const { backend, model } = firstModel(source);
  const pinned = shareOneModel(source.arms) && { backend, model };
  const config = configOf(values, { ...storedConfig(source, folder), shard: undefined, ...pinned });
  const access = accessOf(values, config);
  const names = values.tasks ? config.tasks : undefined;
  const tasks = await storedTasks({ ...source, tasks: source.tasks.filter(({ name }) => name === record.task) }, {
    folder,
    access,
    names,
    isNewExperiment: true,
  });
  const extensions = await extensionsFor(config);
  // With one task, the only question that can be asked is about this one.
  const namesModel = "model" in values || "backend" in values;
  const settings = { ...namesModel ? config : withModelsOf(origin, { config, source, extensions }), within_task: true };
  const fresh = await makePlan(settings, { tasks, extensions, table: storedModelTable(source), granted: access });
  const plan = {
    ...fresh,
    // The kept steps were taken with the system prompt of that experiment.
    settings: { ...fresh.settings, reads_instructions: source.settings.reads_instructions },
    fork: { episode: episodeId(record), step, lead: kept.map((message) => ({ type: "message" as const, message })) },
  };

  for (const arm of plan.arms) {
    const why = obstacle(arm, { origin, kept });
    if (why) {
      throw new UsageError(`The arm "${arm.name}" cannot go on from there: ${why}. Leave it out with --strategies`);
    }
  }
  return await launch({ ...newRun(plan, { values, config }), tasks, access, extensions }, invocation);
}

/** Gives the strategies that are no arm yet the models of `origin`, so that they differ from it in the strategy alone. */
function withModelsOf(
  origin: Arm,
  { config, source, extensions }: { config: Config; source: Plan; extensions: Extensions },
): Config {
  const defined = source.config.arms?.find(({ name }) => name === origin.name.split("@")[0]);
  const own = Object.entries(defined ?? {}).filter(([name]) => MODEL_SETTINGS.includes(name));
  if (own.length === 0) return config;
  const arms = config.arms ?? [];
  const isNew = (strategy: string): boolean => !arms.some(({ name }) => name.toLowerCase() === strategy.toLowerCase());
  const added = (config.strategies ?? []).filter(isNew).filter((name) =>
    Object.hasOwn(extensions.strategies, name.toLowerCase())
  ).map((name) => ({ name, ...Object.fromEntries(own) }));
  return { ...config, arms: [...arms, ...added] };
}

/** Why `arm` would not stand where it would have stood, had it taken the kept steps itself. */
function obstacle(arm: Arm, { origin, kept }: { origin: Arm; kept: readonly Message[] }): string | undefined {
  const tools = ({ tools = [], servers = {} }: Arm): string[] => [...tools, ...Object.keys(servers)];
  const lacking = tools(origin).find((name) => !tools(arm).includes(name));
  const answered = kept.some((message) => message.role === "assistant" && message.calls.length === 0);
  if (arm.agent) return "an external agent cannot start from another's steps";
  if (arm.rules !== origin.rules) return `in that episode the rules were ${origin.rules}`;
  if (!isDeepStrictEqual(arm.workspace_files, origin.workspace_files)) return "that episode had other workspace_files";
  if (lacking) return `it lacks ${lacking}, which that episode had`;
  if (arm.inject_error) return "its error could fall in the steps that are kept";
  return arm.variants?.memory && answered ? "its memory would have missed the turns that are kept" : undefined;
}
