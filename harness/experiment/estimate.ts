import type { Usage } from "../agent/seams.ts";
import { type Charge, chargesOf, mergeCharges, repriceCharge, totalOf } from "../analysis/cost.ts";
import { withoutCaches } from "../models/endpoint.ts";
import type { RunContext } from "../runners/run_context.ts";
import type { Task } from "../task/task.ts";
import { runWithMock } from "./mock_episode.ts";
import type { Plan } from "./plan.ts";

/** Tokens and dollars are sums over episodes, probes included. */
export interface EstimatedCost {
  readonly episodes: number;
  readonly usage: Usage;
  readonly cost_usd: number | null;
  readonly uncached_cost_usd: number | null;
}

export interface Estimate extends EstimatedCost {
  readonly version: 1;
  readonly simulated: true;
  readonly arms: readonly ({ readonly name: string } & EstimatedCost)[];
  /** Tasks with neither a playbook nor a solution. The mock does none of their work. */
  readonly unrehearsed: readonly string[];
}

/** Prices the plan by having the mock do each task's reference work under each arm. */
export async function estimate(
  plan: Plan,
  { tasks, context }: { tasks: readonly Task[]; context: RunContext },
): Promise<Estimate> {
  const { runs } = plan.settings;
  const uncached = withoutCaches(plan.models);
  const costOfRuns = (oneRun: readonly Charge[], episodes: number): EstimatedCost => {
    const charges = Array.from({ length: runs }, () => oneRun).flat();
    return {
      episodes: episodes * runs,
      ...totalOf(charges, plan.models),
      uncached_cost_usd: totalOf(charges.map((charge) => repriceCharge(charge, uncached)), uncached).cost_usd,
    };
  };
  const byArm = await Promise.all(plan.arms.map(async (arm) => {
    const charges: Charge[] = [];
    for (const task of tasks) charges.push(...chargesOf((await runWithMock(task, { context, arm, plan })).trajectory));
    return mergeCharges(charges);
  }));
  return {
    version: 1,
    simulated: true,
    ...costOfRuns(byArm.flat(), plan.arms.length * tasks.length),
    arms: plan.arms.map(({ name }, index) => ({ name, ...costOfRuns(byArm[index]!, tasks.length) })),
    unrehearsed: tasks.filter(({ reference }) => reference === "none").map(({ name }) => name),
  };
}
