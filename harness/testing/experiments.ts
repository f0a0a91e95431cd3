import { join } from "node:path";
import { makePlan, type Plan } from "../experiment/plan.ts";
import type { Config } from "../experiment/settings.ts";
import type { Keys } from "../models/keys.ts";
import { loadPlugins } from "../plugins/load.ts";
import { readResults, type Results } from "../results/read.ts";
import { runPlan } from "../results/resume.ts";
import { ResultFolder } from "../results/store.ts";
import { withRunContext } from "../runners/run_context.ts";
import { summarise, type Summary } from "../statistics/summary.ts";
import type { Task } from "../task/task.ts";
import { folder } from "./folders.ts";

export const never = new AbortController().signal;

/** Runs an experiment in this process, in a temporary folder. */
export async function experiment(
  tasks: readonly Task[],
  config: Config,
  signal = never,
): Promise<Results & { stopped: string | undefined; summary: Summary; out: string }> {
  const extensions = await loadPlugins(config.plugins ?? []);
  const root = folder();
  const plan = await makePlan(config, { tasks, extensions });
  return withRunContext({ root: join(root, "workspaces"), signal, extensions }, async (context) => {
    const store = await ResultFolder.create(plan, join(root, "out"));
    const stopped = await runPlan(plan, { tasks, store, context, keys: testKeys(plan) });
    store.close();
    const results = readResults(store.folder);
    return { ...results, stopped: stopped?.reason, summary: summarise(results), out: store.folder };
  });
}

export function testKeys({ models }: Plan): Keys {
  return Object.fromEntries(Object.keys(models).map((id) => [id, "sk-test-key"]));
}
