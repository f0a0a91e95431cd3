import { DEFAULT_TASKS, planOf } from "../experiment/plan.ts";
import { checkBudgets, estimate } from "../experiment/preflight.ts";
import { readResults } from "../experiment/results.ts";
import { runPlan } from "../experiment/run.ts";
import { withStage } from "../experiment/stage.ts";
import { Store } from "../experiment/store.ts";
import { estimateBlocks } from "../report/estimate.ts";
import { overview } from "../report/sections.ts";
import { summarise } from "../report/summary.ts";
import { writeReports } from "../report/write.ts";
import { loadTasks } from "../task/load.ts";
import type { Invocation } from "./arguments.ts";
import { backendFrom } from "./config.ts";
import { show, tell } from "./output.ts";
import { progressDisplay } from "./progress.ts";
import { narrowScope } from "./scope.ts";

export async function run({ values, signal }: Invocation): Promise<number> {
  const { json, dry_run: dry, ...settings } = values;
  const { config, endpoint, key } = backendFrom(settings);
  const tasks = loadTasks(config.tasks ?? DEFAULT_TASKS, config.tags);
  const plan = planOf(config, { endpoint, tasks });
  const apiKey = dry ? undefined : key();
  narrowScope({ endpoint: dry ? undefined : endpoint });

  return await withStage({ signal }, async (stage) => {
    checkBudgets(plan, { tasks, stage });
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
