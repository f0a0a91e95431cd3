import { join } from "node:path";
import { planOf } from "../experiment/plan.ts";
import { readResults, type Results } from "../experiment/results.ts";
import { runPlan } from "../experiment/run.ts";
import type { Config } from "../experiment/settings.ts";
import { withStage } from "../experiment/stage.ts";
import { Store } from "../experiment/store.ts";
import { endpointOf } from "../models/endpoint.ts";
import { withListPrices } from "../models/list_prices.ts";
import { loadPlugins } from "../plugins/load.ts";
import { summarise, type Summary } from "../report/summary.ts";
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
  const endpoint = await withListPrices(endpointOf(config, () => undefined));
  const plan = planOf(config, { endpoint, tasks, extensions });
  return withStage({ root: join(root, "workspaces"), signal, extensions }, async (stage) => {
    const store = await Store.create(plan, join(root, "out"));
    const stopped = await runPlan(plan, { tasks, store, stage, apiKey: "sk-test-key" });
    store.close();
    const results = readResults(store.folder);
    return { ...results, stopped: stopped?.reason, summary: summarise(results), out: store.folder };
  });
}
