import pLimit from "p-limit";
import { armsOf } from "../experiment/arms.ts";
import { rehearse } from "../experiment/rehearsal.ts";
import { withStage } from "../experiment/stage.ts";
import { type Attempt, AUDITS, auditTask, type TaskAudit } from "../grading/audit.ts";
import { selfTest, type TrialResult } from "../grading/self_test/run.ts";
import { brief } from "../input/text.ts";
import type { Block } from "../report/blocks.ts";
import { builtInIds } from "../task/built_in.ts";
import { loadTasks } from "../task/load.ts";
import type { Invocation } from "./arguments.ts";
import { configOf } from "./config.ts";
import { show } from "./output.ts";
import { narrowScope } from "./scope.ts";

export async function run({ values, signal }: Invocation): Promise<number> {
  const { json, ...settings } = values;
  const tasks = loadTasks(configOf(settings).tasks ?? builtInIds());
  narrowScope({});
  return await withStage({ signal }, async (stage) => {
    const attempt: Attempt = (task, { playbook, withheld }) => {
      const arm = armsOf({ strategies: ["full"], rules: withheld ? "withheld" : "given" })[0]!;
      return rehearse(task, { stage, arm, playbook });
    };
    const trials = settings.tasks ? [] : await selfTest(attempt);
    const audits = await pLimit(4).map(tasks, (task) => auditTask(task, attempt));
    signal.throwIfAborted();
    const ok = [...trials, ...audits.flatMap(({ findings }) => Object.values(findings))].every(({ ok }) =>
      ok !== false
    );
    const blocks = [...trialBlocks(trials), ...auditBlocks(audits), { text: ok ? "No faults." : "There are faults." }];
    show({ json, data: { version: 1, ok, trials, audits }, blocks });
    return ok ? 0 : 1;
  });
}

function trialBlocks(trials: readonly TrialResult[]): Block[] {
  if (trials.length === 0) return [];
  const rows = trials.map((
    trial,
  ) => [trial.attempt, trial.expected, trial.outcome, trial.ok ? "ok" : "FAULT", brief(trial.evidence, 70)]);
  return [{ heading: "Verifier self-test" }, {
    table: [["attempt", "expected", "got", "", "evidence"], ...rows],
    labels: 5,
  }];
}

function auditBlocks(audits: readonly TaskAudit[]): Block[] {
  const cell = (ok: boolean | null): string => ok === null ? "-" : ok ? "ok" : "FAULT";
  const rows = audits.map(({ task, findings }) => [task, ...AUDITS.map((name) => cell(findings[name].ok))]);
  const items = audits.flatMap(({ task, findings }) =>
    AUDITS.filter((name) => findings[name].ok === false).map((name) => `${task}, ${name}: ${findings[name].detail}`)
  );
  return [{ heading: "Task audit" }, { table: [["task", ...AUDITS], ...rows] }, ...items.length > 0 ? [{ items }] : []];
}
