import { join } from "node:path";
import { planOf } from "../experiment/plan.ts";
import { runPlan, type RunResult } from "../experiment/run.ts";
import type { Config } from "../experiment/settings.ts";
import { withStage } from "../experiment/stage.ts";
import { Store } from "../experiment/store.ts";
import { endpointOf } from "../models/endpoint.ts";
import { summarise, type Summary } from "../report/summary.ts";
import type { Task } from "../task/task.ts";
import { folder } from "./folders.ts";

export const never = new AbortController().signal;

/** Runs an experiment in this process, in a temporary folder. */
export function experiment(
  tasks: readonly Task[],
  config: Config,
  signal = never,
): Promise<RunResult & { summary: Summary; out: string }> {
  const [root, plan] = [folder(), planOf(config, { endpoint: endpointOf(config, () => undefined), tasks })];
  return withStage({ root: join(root, "workspaces"), signal }, async (stage) => {
    const store = Store.create(plan, join(root, "out"));
    const result = await runPlan(plan, { tasks, store, stage, apiKey: "sk-test-key" });
    store.close();
    return { ...result, summary: summarise({ plan, ...result }), out: store.folder };
  });
}
