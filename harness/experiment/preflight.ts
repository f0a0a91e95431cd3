/** What can be known of a plan before any model is called. */
import pLimit from "p-limit";
import { auditUntouched } from "../grading/audit.ts";
import { UsageError } from "../input/errors.ts";
import { requireSystem } from "../sandbox/system.ts";
import type { Task } from "../task/task.ts";
import { checkArms } from "./check_arms.ts";
import type { Plan } from "./plan.ts";
import { attemptOn } from "./rehearsal.ts";
import type { Stage } from "./stage.ts";

/** Refuses a plan that cannot work or would waste money. */
export async function preflight(plan: Plan, { tasks, stage }: { tasks: readonly Task[]; stage: Stage }): Promise<void> {
  await prepareSandboxes(tasks, stage);
  await checkArms(plan, { tasks, stage });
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
