import type { Usage } from "../agent/seams.ts";
import { addUsage, costOf, NO_USAGE, withoutCache, withTier } from "../models/prices.ts";
import type { RunContext } from "../runners/run_context.ts";
import type { Task } from "../task/task.ts";
import { runWithMock } from "./mock_episode.ts";
import type { Plan } from "./plan.ts";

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
  { tasks, context }: { tasks: readonly Task[]; context: RunContext },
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
      const { events } = await runWithMock(task, { context, arm, window, probes, lead: plan.fork?.lead });
      for (const event of events) {
        if (event.type === "call") once = addUsage(once, withTier(event.reply.usage, plan.prices));
      }
    }
    const usage = new Array<Usage>(runs).fill(once).reduce(addUsage);
    return { name: arm.name, ...priced(usage, tasks.length * runs) };
  }));
  const all = priced(arms.map(({ usage }) => usage).reduce(addUsage), arms.length * tasks.length * runs);
  const unrehearsed = tasks.filter(({ reference }) => reference === "none").map(({ name }) => name);
  return { version: 1, simulated: true, ...all, arms, unrehearsed };
}
