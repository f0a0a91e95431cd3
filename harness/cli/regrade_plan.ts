/** The plan of an experiment that is graded again. */
import { basename, resolve } from "node:path";
import { laidOver } from "../experiment/model_table.ts";
import {
  judgeFrom,
  judgeOf,
  type Plan,
  plannedTask,
  requireAllOrNoneSimulated,
  versionFor,
} from "../experiment/plan.ts";
import type { Config } from "../experiment/settings.ts";
import { withAllListPrices } from "../models/list_prices.ts";
import type { Results } from "../results/read.ts";
import { canUseJudge, type Task } from "../task/task.ts";
import { storedConfig, storedModelTable } from "./stored.ts";

/** The stored plan with today's tasks and judge, and with its paths as they are seen from the current folder. */
export async function regradedPlan(
  { plan, folder }: Results,
  { tasks, flags }: { tasks: readonly Task[]; flags: Config },
): Promise<Plan> {
  const config = { ...storedConfig(plan, folder), ...flags.tasks && { tasks: flags.tasks } };
  const planned = tasks.map((task) => plannedTask(task, plan.arms));
  const canObey = planned.some(({ rules }) => rules > 0);
  const { primary_metric: metric } = plan.settings;
  const judging = tasks.some(canUseJudge) ? await judgeFor(plan, flags) : plan;
  return {
    ...plan,
    version: versionFor(judging.models),
    regraded_from: basename(resolve(folder)),
    models: judging.models,
    judge_model: judging.judge_model,
    config,
    settings: {
      ...plan.settings,
      tasks: config.tasks,
      primary_metric: metric === "obeyed_rate" && !canObey ? "pass_rate" : metric,
    },
    tasks: planned,
  };
}

/** The experiment's judge, unless the flags name another. --base-url alone only moves it. */
async function judgeFor(plan: Plan, flags: Config): Promise<Pick<Plan, "models" | "judge_model">> {
  const { backend, base_url, prices, judge_model: named } = flags;
  const current = judgeOf(plan);
  // A judge that the config names is in the plan only if a task had a judge check then.
  const unused = plan.judge_model ? undefined : plan.config.judge_model;
  const table = storedModelTable(plan).including(plan.models);
  const given = { ...backend && { backend }, ...base_url && { base_url }, ...prices && { prices } };
  const choice = laidOver(named ?? unused ?? {}, given);
  const id = current.model;
  if (!named && !unused && !backend && !prices) {
    if (!base_url) return plan;
    const moved = table.resolve({ ...plan.models[id]!, base_url, prices: undefined }).base_url;
    return {
      judge_model: plan.judge_model,
      models: { ...plan.models, [id]: { ...plan.models[id]!, base_url: moved } },
    };
  }
  const judge = judgeFrom({ ...unused && !named && plan.config, judge_model: choice }, { first: current, table });
  const models = { ...await withAllListPrices(table.endpointsOf([judge])), ...plan.models };
  requireAllOrNoneSimulated(models);
  return { judge_model: judge, models };
}
