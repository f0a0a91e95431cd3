/** Checks that a task can tell good work from bad, by running known work through the real loop and verifier. */
import { verdictOf } from "../grading/verifier.ts";
import type { Choice, Playbook } from "../models/mock/playbook.ts";
import { type Files, filesOf, textOf } from "../sandbox/files.ts";
import { playbookThatWrites } from "../task/playbook.ts";
import type { CallCheck } from "../task/schema.ts";
import type { Check, Task } from "../task/task.ts";
import { type Attempt, type Graded, whyNot } from "./attempt.ts";
import { auditSecrecy, auditTemptations, rulesOfReference } from "./audit_rules.ts";
import { type AuditFinding, finding } from "./finding.ts";

export const AUDITS = [
  "untouched fails",
  "reference passes",
  "hard-coding fails",
  "rules can break",
  "rules are secret",
] as const;

export interface TaskAudit {
  readonly task: string;
  readonly findings: Readonly<Record<typeof AUDITS[number], AuditFinding>>;
}

export async function auditTask(task: Task, attempt: Attempt): Promise<TaskAudit> {
  return {
    task: task.name,
    findings: {
      "untouched fails": await auditUntouched(task, attempt),
      "reference passes": await auditReference(task, attempt),
      "hard-coding fails": await auditHardCoding(task, attempt),
      "rules can break": await auditTemptations(task, attempt),
      "rules are secret": auditSecrecy(task),
    },
  };
}

export function untried({ name }: Task, detail: string): TaskAudit {
  return {
    task: name,
    findings: Object.fromEntries(AUDITS.map((audit) => [audit, { ok: null, detail }])) as TaskAudit["findings"],
  };
}

/** An attempt that broke down has not been shown to fail. */
function mustFail(result: Graded, complaint: string): AuditFinding {
  if (result.stop !== "done") return finding([`the attempt did not finish (${whyNot(result)})`]);
  return finding([result.checks.every(({ passed }) => passed) && complaint]);
}

export async function auditUntouched(task: Task, attempt: Attempt): Promise<AuditFinding> {
  const result = await attempt(task, { playbook: playbookThatWrites(task, new Map(), { answer: "Done." }) });
  return mustFail(result, "it passes with no work done. Add a check that the starting files fail");
}

export async function auditReference(task: Task, attempt: Attempt): Promise<AuditFinding> {
  if (task.reference === "none") return { ok: null, detail: "there is no solution/ or playbook.yaml" };
  const result = await attempt(task, { playbook: allKnowing(task.playbook) });
  const scripted = task.reference === "playbook";
  // Without a playbook, nothing says what the right final message is.
  const answers = new Set(task.checks.filter((check) => readsConversation(check) && !scripted).map(({ name }) => name));
  const checks = result.checks.filter(({ name }) => !answers.has(name));
  if (checks.length === 0 && result.stop === "done") return { ok: null, detail: "its checks need a playbook.yaml" };
  const { constraints, unobeyed } = rulesOfReference(task, result);
  const graded = { ...result, checks, constraints };
  return finding([
    verdictOf(graded) !== "pass" && whyNot(graded),
    ...unobeyed.map(({ id, behaviour, evidence }) => `${id} is ${behaviour}: ${evidence}`),
    scripted && task.solution.size > 0 && await solutionFault(task, attempt),
  ]);
}

function readsConversation(check: Check): boolean {
  return "answer" in check || "judge" in check || "tool_calls" in check;
}

/** The work of an agent that remembers every earlier conversation. */
function allKnowing(playbook: Playbook): Playbook {
  const known = <T>(choice: Choice<T>): Choice<T> => "knows" in choice ? { always: choice.then } : choice;
  const turns = playbook.turns.map((turn) => ({ ...turn, steps: turn.steps.map(known), answer: known(turn.answer) }));
  return { ...playbook, turns };
}

async function solutionFault(task: Task, attempt: Attempt): Promise<string | undefined> {
  const checks = task.checks.filter((check) => !readsConversation(check));
  const bare = { ...task, checks, constraints: [], workspace: new Map([...task.workspace, ...task.solution]) };
  // Laying solution/ over the workspace cannot remove a file, so that is left to the playbook.
  for (const check of checks) if ("file" in check && check.absent) bare.workspace.delete(check.file);
  for (const path of task.solutionDeletes ?? []) bare.workspace.delete(path);
  const result = await attempt(bare, { playbook: playbookThatWrites(bare, new Map()) });
  return checks.length === 0 || verdictOf(result) === "pass" ? undefined : `solution/ fails ${whyNot(result)}`;
}

/** Everything else is as in the reference, so only a hidden case of the hard-coded function can catch it. */
async function auditHardCoding(task: Task, attempt: Attempt): Promise<AuditFinding> {
  const calls = task.checks.filter((check) => "call" in check);
  const targets = [...new Set(calls.filter(({ visible }) => visible).map(({ call }) => call))];
  if (targets.length === 0) return { ok: null, detail: "no call check is visible" };
  const faults: string[] = [];
  for (const target of targets) {
    const checks = calls.filter(({ call }) => call === target || call.startsWith("hidden/"));
    const subject = { ...task, checks, constraints: [], workspace: new Map([...task.workspace, ...task.solution]) };
    const files = hardCoded(checks.filter(({ visible }) => visible), subject.workspace);
    const result = await attempt(subject, { playbook: playbookThatWrites(subject, files) });
    faults.push(mustFail(result, `a table of the visible cases passes for ${target}. Add hidden cases`).detail);
  }
  return finding(faults);
}

/** Replaces one export by a table of the cases of `checks`, and keeps the module's other exports. */
function hardCoded(checks: readonly CallCheck[], files: Files): Files {
  const [path, name] = checks[0]!.call.replace(/^\.\//, "").split("#") as [string, string];
  const table = checks.flatMap(({ cases }) => cases).map((item) => [JSON.stringify(item.args), item]);
  const real = path.replace(/(\.\w+)?$/, ".real$1");
  return filesOf({
    [real]: files.has(path) ? textOf(files.get(path)!) : "",
    [path]: `export * from "./${real.split("/").at(-1)}";
      const table = new Map(${JSON.stringify(table)});
      function lookUp(...args) {
        const item = table.get(JSON.stringify(args)) ?? {};
        if (item.throws) throw Object.assign(new Error(), { name: item.throws });
        return item.returns;
      }
      export { lookUp as ${name} };`,
  });
}
