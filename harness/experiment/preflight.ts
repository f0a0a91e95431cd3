/** What can be known of a plan before any model is called. */
import pLimit from "p-limit";
import { auditReference, auditUntouched } from "../authoring/audit.ts";
import { UsageError } from "../input/errors.ts";
import type { Keys } from "../models/keys.ts";
import { prepareSandboxes, type RunContext } from "../runners/run_context.ts";
import { ALLOW_IN_TASK } from "../task/secrets.ts";
import type { Task } from "../task/task.ts";
import { hasExternalArm } from "./arms.ts";
import { checkArmFiles } from "./check_arm_files.ts";
import { checkArms } from "./check_arms.ts";
import { attemptIn } from "./mock_episode.ts";
import type { Plan } from "./plan.ts";

/** Refuses a plan that cannot work or would waste money. */
export async function preflight(
  plan: Plan,
  { tasks, context, keys, isResumed }: {
    tasks: readonly Task[];
    context: RunContext;
    keys?: Keys | undefined;
    /** Its budgets and rules can no longer be changed. */
    isResumed?: boolean;
  },
): Promise<void> {
  checkArmFiles(plan.arms, { tasks, tell: context.tell });
  await prepareSandboxes(tasks, context);
  await checkArms(plan, { tasks, context, isResumed });
  if (hasExternalArm(plan.arms)) await (await import("./check_agents.ts")).checkAgents(plan, { tasks, context, keys });
  if (plan.simulated) return;
  await refuseFreePasses(tasks, context);
  await refuseTasksThatNeedSecrets(tasks, context);
}

/** If the tests need a file that was left out, every arm would fail through no fault of its own. */
async function refuseTasksThatNeedSecrets(tasks: readonly Task[], context: RunContext): Promise<void> {
  for (const task of tasks.filter(({ secretsLeftOut }) => secretsLeftOut)) {
    const { ok, detail } = await auditReference(task, attemptIn(context));
    context.signal.throwIfAborted();
    if (ok !== false) continue;
    throw new UsageError(
      `Cannot run the task "${task.name}": without ${
        task.secretsLeftOut!.join(", ")
      }, its reference fails: ${detail}\n` +
        `If the model may see such a file, ${ALLOW_IN_TASK}`,
    );
  }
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
