import { DEFAULT_TASKS, planOf } from "../experiment/plan.ts";
import { checkBudgets, estimate, prepareSandboxes, refuseFreePasses } from "../experiment/preflight.ts";
import { readResults } from "../experiment/results.ts";
import { runPlan } from "../experiment/run.ts";
import { withStage } from "../experiment/stage.ts";
import { Store } from "../experiment/store.ts";
import { estimateBlocks } from "../report/estimate.ts";
import { overview } from "../report/sections.ts";
import { summarise } from "../report/summary.ts";
import { writeReports } from "../report/write.ts";
import { loadTasks } from "../task/load.ts";
import { accessOf, programsFor } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { backendFrom } from "./config.ts";
import { show, tell } from "./output.ts";
import { progressDisplay } from "./progress.ts";
import { narrowScope } from "./scope.ts";

export async function run({ values, signal }: Invocation): Promise<number> {
  const { json, dry_run: dry, network, pass_env, ...settings } = values;
  const { config, endpoint, key } = backendFrom(settings);
  const apiKey = dry ? undefined : key();
  const access = accessOf({ network, pass_env }, config);
  const tasks = await loadTasks(config.tasks ?? DEFAULT_TASKS, { tags: config.tags, ...access });
  const plan = planOf(config, { endpoint, tasks });
  narrowScope({ endpoint: dry ? undefined : endpoint, programs: programsFor(tasks, access) });

  return await withStage({ signal, ...access }, async (stage) => {
    checkBudgets(plan, { tasks, stage });
    await prepareSandboxes(tasks, stage);
    if (!plan.simulated) await refuseFreePasses(tasks, stage);
    if (dry) {
      const result = await estimate(plan, { tasks, stage });
      signal.throwIfAborted();
      show({ json, data: result, blocks: estimateBlocks(plan, result) });
      return 0;
    }
    const store = Store.create(plan, config.out);
    const progress = progressDisplay(plan);
    const stopped = await runPlan(plan, { tasks, store, stage, apiKey, onProgress: progress.update });
    progress.close();
    store.close();

    const summary = summarise(readResults(store.folder));
    if (json || summary.finished > 0) show({ json, data: summary, blocks: overview(summary) });
    writeReports(store.folder, summary);
    if (stopped) tell(`\nThe experiment stopped early: ${stopped}.`);
    tell(`\nResults: ${store.folder}${plan.settings.keep_workspaces ? `\nWorkspaces: ${stage.folder}` : ""}`);
    return stopped || summary.arms.some(({ errors }) => errors > 0) ? 1 : 0;
  });
}
