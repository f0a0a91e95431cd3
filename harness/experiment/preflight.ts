/** What can be known of a plan before any model is called. */
import pLimit from "p-limit";
import type { Usage } from "../agent/seams.ts";
import { estimateTokens } from "../context/tokens.ts";
import { auditUntouched } from "../grading/audit.ts";
import { UsageError } from "../input/errors.ts";
import { addUsage, costOf, NO_USAGE, withoutCache } from "../models/prices.ts";
import { requireSystem } from "../sandbox/system.ts";
import { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { systemPrompt } from "./episode.ts";
import type { Plan } from "./plan.ts";
import { usageIn } from "./record.ts";
import { attemptOn, rehearse } from "./rehearsal.ts";
import type { Stage } from "./stage.ts";
import { toolsFor } from "./toolbox.ts";

/** Refuses a plan that cannot work or would waste money. */
export async function preflight(plan: Plan, { tasks, stage }: { tasks: readonly Task[]; stage: Stage }): Promise<void> {
  checkBudgets(plan, { tasks, stage });
  await prepareSandboxes(tasks, stage);
  if (!plan.simulated) await refuseFreePasses(tasks, stage);
}

/** Checks each task's sandbox, builds its image and runs its setup, so that none of them fails after money is spent. */
export async function prepareSandboxes(
  tasks: readonly Task[],
  { sandboxes, extensions, signal }: Stage,
): Promise<void> {
  if (extensions.needsSystem) await requireSystem(signal);
  for (const { name, environment } of tasks) {
    if (!environment) continue;
    await sandboxes.shell(environment).catch((error) => {
      throw error instanceof UsageError ? new UsageError(`Cannot run the task "${name}". ${error.message}`) : error;
    });
  }
}

/** Refuses tasks that pass with no work done: paying to run them would measure nothing. */
async function refuseFreePasses(tasks: readonly Task[], stage: Stage): Promise<void> {
  const findings = await pLimit(4).map(tasks, (task) => auditUntouched(task, attemptOn(stage)));
  stage.signal.throwIfAborted();
  const names = tasks.filter((_, index) => !findings[index]!.ok).map(({ name }) => `"${name}"`);
  if (names.length > 0) {
    throw new UsageError(`Cannot run the task ${names.join(", ")}: ${findings.find(({ ok }) => !ok)!.detail}`);
  }
}

/** Refuses a budget that the parts which no strategy drops would fill by themselves. */
function checkBudgets(plan: Plan, { tasks, stage }: { tasks: readonly Task[]; stage: Stage }): void {
  const workspace = new Workspace(stage.folder, new Map());
  for (const task of tasks) {
    const tools = estimateTokens(toolsFor(task, { ...stage, workspace }));
    for (const arm of plan.arms) {
      const fixed = tools + estimateTokens([
        { role: "system", content: systemPrompt(arm, "0".repeat(16)) },
        { role: "user", content: task.turns[0]! },
      ]);
      if (arm.context_budget === null || fixed < arm.context_budget) continue;
      throw new UsageError(
        `A budget of ${arm.context_budget} tokens cannot work for the task "${task.name}": the system prompt, tools and ` +
          `first turn take about ${fixed}.\nRaise --context-budget, to ${Math.ceil(fixed * 2 / 500) * 500} or more`,
      );
    }
  }
}

/** Tokens and dollars are sums over episodes, probes included. */
export interface Cost {
  readonly episodes: number;
  readonly usage: Usage;
  readonly cost_usd: number | null;
  readonly uncached_cost_usd: number | null;
}

export interface Estimate extends Cost {
  readonly version: 1;
  readonly simulated: true;
  readonly arms: readonly ({ readonly name: string } & Cost)[];
  /** Tasks with neither a playbook nor a solution. The mock does none of their work. */
  readonly unrehearsed: readonly string[];
}

/** Prices the plan by having the mock do each task's reference work under each arm. */
export async function estimate(
  plan: Plan,
  { tasks, stage }: { tasks: readonly Task[]; stage: Stage },
): Promise<Estimate> {
  const { runs, context_window: window, probes } = plan.settings;
  const priced = (usage: Usage, episodes: number): Cost => ({
    episodes,
    usage,
    cost_usd: costOf(usage, plan.prices),
    uncached_cost_usd: costOf(usage, plan.prices && withoutCache(plan.prices)),
  });
  const arms = await Promise.all(plan.arms.map(async (arm) => {
    let once = NO_USAGE;
    for (const task of tasks) {
      const { events } = await rehearse(task, { stage, arm, window, probes, lead: plan.fork?.lead });
      once = addUsage(once, usageIn(events, () => true));
    }
    const usage = { prompt: once.prompt! * runs, cached: once.cached! * runs, output: once.output! * runs };
    return { name: arm.name, ...priced(usage, tasks.length * runs) };
  }));
  const all = priced(arms.map(({ usage }) => usage).reduce(addUsage), arms.length * tasks.length * runs);
  const unrehearsed = tasks.filter(({ reference }) => reference === "none").map(({ name }) => name);
  return { version: 1, simulated: true, ...all, arms, unrehearsed };
}
