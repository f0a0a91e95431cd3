/** What can be known of a plan before any model is called. */
import pLimit from "p-limit";
import { auditUntouched } from "../authoring/audit.ts";
import { UsageError } from "../input/errors.ts";
import type { Keys } from "../models/keys.ts";
import { prepareSandboxes, type RunContext } from "../runners/run_context.ts";
import type { Task } from "../task/task.ts";
import { hasExternalArm } from "./arms.ts";
import { checkArms } from "./check_arms.ts";
import { attemptIn } from "./mock_episode.ts";
import type { Plan } from "./plan.ts";

/** Refuses a plan that cannot work or would waste money. */
export async function preflight(
  plan: Plan,
  { tasks, context, keys }: { tasks: readonly Task[]; context: RunContext; keys?: Keys | undefined },
): Promise<void> {
  await prepareSandboxes(tasks, context);
  await checkArms(plan, { tasks, context });
  if (hasExternalArm(plan.arms)) await (await import("./check_agents.ts")).checkAgents(plan, { tasks, context, keys });
  if (!plan.simulated) await refuseFreePasses(tasks, context);
}

/** Refuses tasks that pass with no work done: paying to run them would measure nothing. */
async function refuseFreePasses(tasks: readonly Task[], context: RunContext): Promise<void> {
  const findings = await pLimit(4).map(tasks, (task) => auditUntouched(task, attemptIn(context)));
  context.signal.throwIfAborted();
  const names = tasks.filter((_, index) => !findings[index]!.ok).map(({ name }) => `"${name}"`);
  if (names.length > 0) {
    throw new UsageError(`Cannot run the task ${names.join(", ")}: ${findings.find(({ ok }) => !ok)!.detail}`);
  }
}
