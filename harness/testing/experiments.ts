import { join } from "node:path";
import { planOf } from "../experiment/plan.ts";
import type { Config } from "../experiment/settings.ts";
import { endpointOf } from "../models/endpoint.ts";
import { withListPrices } from "../models/list_prices.ts";
import { loadPlugins } from "../plugins/load.ts";
import { summarise, type Summary } from "../report/summary.ts";
import { readResults, type Results } from "../results/read.ts";
import { runPlan } from "../results/resume.ts";
import { ResultFolder } from "../results/store.ts";
import { withRunContext } from "../runners/run_context.ts";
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
  return withRunContext({ root: join(root, "workspaces"), signal, extensions }, async (context) => {
    const store = await ResultFolder.create(plan, join(root, "out"));
    const stopped = await runPlan(plan, { tasks, store, context, apiKey: "sk-test-key" });
    store.close();
    const results = readResults(store.folder);
    return { ...results, stopped: stopped?.reason, summary: summarise(results), out: store.folder };
  });
}
