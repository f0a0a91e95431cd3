/** What `experiment`, `--resume` and `fork` share: from a plan to its reports and an exit code. */
import { join } from "node:path";
import type { Extensions } from "../context/extensions.ts";
import type { Play } from "../experiment/episode.ts";
import { estimate } from "../experiment/estimate.ts";
import type { Plan } from "../experiment/plan.ts";
import { preflight } from "../experiment/preflight.ts";
import { episodesOf } from "../experiment/scheduler.ts";
import { UsageError } from "../input/errors.ts";
import type { Keys } from "../models/keys.ts";
import type { Block } from "../report/blocks.ts";
import { estimateBlocks } from "../report/estimate.ts";
import { overview, title } from "../report/sections.ts";
import { lateLimitNotice, limitReport, spentInWords } from "../report/spending.ts";
import { writeReports } from "../report/write.ts";
import { readResults } from "../results/read.ts";
import { type EarlyStop, runPlan } from "../results/resume.ts";
import { ResultFolder } from "../results/store.ts";
import { needsOf } from "../runners/needs.ts";
import { type RunContext, withRunContext } from "../runners/run_context.ts";
import { quoted } from "../sandbox/shell.ts";
import { sensitivityOf } from "../statistics/power.ts";
import { summarise, type Summary } from "../statistics/summary.ts";
import type { Task } from "../task/task.ts";
import type { Access } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { keysFrom } from "./config.ts";
import { exitCodeFor } from "./gate.ts";
import { show, tell } from "./output.ts";
import { progressDisplay } from "./progress.ts";
import { narrowScope } from "./scope.ts";

export interface Launch {
  readonly plan: Plan;
  readonly tasks: readonly Task[];
  readonly access: Access;
  readonly extensions: Extensions;
  /** For `recompact`: what runs an episode, and what takes the place of the checks before the run. */
  readonly cases?: { readonly play: Play; isApproved(context: RunContext): Promise<boolean> } | undefined;
  keys(): Keys;
  /** Called once nothing more can be refused, so that a mistake leaves no folder behind. */
  store(): Promise<ResultFolder>;
}

/** For an experiment that starts anew. */
export function newRun(plan: Plan, given: Parameters<typeof keysFrom>[1]): Pick<Launch, "plan" | "keys" | "store"> {
  return { plan, keys: () => keysFrom(plan.models, given), store: () => ResultFolder.create(plan, given.config.out) };
}

export async function launch(
  { plan, tasks, access, extensions, cases, ...means }: Launch,
  { values, signal }: Invocation,
): Promise<number> {
  const { json, dry_run: dry, gate } = values;
  if (plan.settings.shards && (gate || dry)) {
    throw new UsageError(
      `--${gate ? "gate" : "dry-run"} is about the whole experiment. ${
        gate ? "Give it to report" : "Leave --shard out"
      }`,
    );
  }
  const keys = dry ? {} : means.keys();
  const wiki = dry ? undefined : plan.settings.wiki;
  narrowScope({
    models: dry ? {} : plan.models,
    ...needsOf(tasks, { ...access, extensions, wiki, arms: plan.arms }),
  });

  return await withRunContext({ signal, extensions, wiki, ...access }, async (context) => {
    if (cases && !await cases.isApproved(context)) return dry ? 0 : 1;
    if (!cases) await preflight(plan, { tasks, context, keys: dry ? undefined : keys, isResumed: "resume" in values });
    if (dry) {
      const result = { ...await estimate(plan, { tasks, context }), sensitivity: sensitivityOf(plan) };
      signal.throwIfAborted();
      show({ json, data: result, blocks: estimateBlocks(plan, result) });
      return 0;
    }

    const store = await means.store();
    const progress = progressDisplay(plan);
    const stopped = await runPlan(plan, {
      tasks,
      store,
      context,
      keys,
      play: cases?.play,
      onProgress: progress.update,
    });
    progress.close();
    const results = readResults(store.folder);
    const summary = { ...summarise(results), ...limitReport(stopped?.limit) };
    const limit = /^--max-\w+/.exec(stopped?.reason ?? "")?.[0];
    const errors = summary.arms.some(({ errors }) => errors > 0);
    const blocks = plan.settings.shards ? shardBlocks(plan, summary) : overview(summary);
    if (json || summary.finished > 0) show({ json, data: summary, blocks });
    const isEarly = stopped?.isComplete === false;
    if (stopped) tell(`\n${stopNotice(stopped, summary)}`);
    if (isEarly ? stopped.canResume : errors) {
      tell(
        `${isEarly ? "To go on" : "\nTo run the errors again"}: ${cases ? "recompact" : "experiment"} --resume ${
          /^[\w./:\\-]+$/.test(store.folder) ? store.folder : quoted(store.folder)
        }${limit ? `, with a higher ${limit}` : ""}`,
      );
    }
    writeReports(store.folder, { summary, results });
    store.close();
    tell(
      `\nReport: ${join(store.folder, "report.html")}${
        plan.settings.keep_workspaces ? `\nWorkspaces: ${context.folder}` : ""
      }`,
    );
    const fault = stopped ? stopped.reason : errors ? "episodes ended in error" : undefined;
    return exitCodeFor(values, { results, summary, fault });
  });
}

/** With no finished episode there is no table, so this gives the cost too. */
function stopNotice({ reason, isComplete }: EarlyStop, { spent, finished, simulated }: Summary): string {
  if (isComplete) return lateLimitNotice(reason);
  const notice = `The experiment stopped early: ${reason}.`;
  if (finished > 0 || simulated || !spent.cost_usd) return notice;
  return `${notice}\nIt has cost ${spentInWords(spent.cost_usd, { isEstimated: spent.usage.estimated })}.`;
}

function shardBlocks(plan: Plan, summary: Summary): Block[] {
  const text = `Shard ${plan.config.shard}: ${summary.finished} of its ${episodesOf(plan).length} episodes finished. ` +
    "For the result, give every shard's folder to report.";
  return [...title(summary), { text }];
}
