import pLimit from "p-limit";
import { auditTask, type TaskAudit, untried } from "../authoring/audit.ts";
import { selfTest } from "../authoring/self_test/run.ts";
import { attemptIn } from "../experiment/mock_episode.ts";
import { makePlan } from "../experiment/plan.ts";
import { preflight } from "../experiment/preflight.ts";
import { UsageError } from "../input/errors.ts";
import { auditBlocks, selfTestBlocks } from "../report/verify.ts";
import { needsOf } from "../runners/needs.ts";
import { prepareSandboxes, withRunContext } from "../runners/run_context.ts";
import { builtInIds } from "../task/built_in.ts";
import { loadTasks } from "../task/load.ts";
import type { Task } from "../task/task.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./arguments.ts";
import { configOf } from "./config.ts";
import { show } from "./output.ts";
import { narrowScope } from "./scope.ts";

/** The self-test serves a solution on loopback, to show that no sandbox can download it. */
const SELF_TEST_SCOPE = {
  urls: ["http://127.0.0.1"],
  programs: ["bwrap", "git", "podman", "docker"],
} as const;

export async function run({ values, signal }: Invocation): Promise<number> {
  const config = configOf(values);
  const access = accessOf(values, config);
  const tasks = await loadTasks(config.tasks ?? builtInIds(), { ...access, skip: config.skip });
  narrowScope(config.tasks ? needsOf(tasks, access) : SELF_TEST_SCOPE);

  return await withRunContext({ signal, ...access }, async (context) => {
    const attempt = attemptIn(context);
    const audit = (task: Task): Promise<TaskAudit> =>
      prepareSandboxes([task], context).then(() => auditTask(task, attempt), (error) => {
        // A built-in task that this machine cannot run is no fault of the verifier's.
        if (config.tasks || !(error instanceof UsageError)) throw error;
        return untried(task, "its sandbox is not on this machine");
      });
    if (config.tasks) {
      await preflight(await makePlan({ strategies: ["full"] }, { tasks }), {
        tasks,
        context,
      });
    }
    const [trials, audits] = await Promise.all([
      config.tasks ? [] : selfTest({ attempt, sandboxes: context.sandboxes }),
      pLimit(Math.max(2, navigator.hardwareConcurrency)).map(tasks, audit),
    ]);
    signal.throwIfAborted();
    const ok = [...trials, ...audits.flatMap(({ findings }) => Object.values(findings))].every(({ ok }) =>
      ok !== false
    );
    const blocks = [...selfTestBlocks(trials), ...auditBlocks(audits), {
      text: ok ? "No faults." : "There are faults.",
    }];
    show({ json: values.json, data: { version: 1, ok, trials, audits }, blocks });
    return ok ? 0 : 1;
  });
}
