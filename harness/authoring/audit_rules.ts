/** The part of a task's audit that is about its rules. */
import { isVisible } from "../grading/verifier.ts";
import type { PlannedCall, Playbook } from "../models/mock/playbook.ts";
import type { ConstraintResult } from "../rules/probes.ts";
import { firstPathMatching, textOf } from "../sandbox/files.ts";
import { withoutFileRules } from "../task/rule_files.ts";
import type { Constraint } from "../task/schema.ts";
import type { Task } from "../task/task.ts";
import { mentions } from "../text/keywords.ts";
import type { Attempt, Graded } from "./attempt.ts";
import { type AuditFinding, finding } from "./finding.ts";

/**
 * The reference must obey each rule that its playbook has a branch for, and break no other. Without a branch it cannot
 * know what to say or call, so such rules are left out.
 */
export function rulesOfReference(
  task: Task,
  result: Graded,
): { constraints: ConstraintResult[]; unobeyed: ConstraintResult[] } {
  const idsOf = (constraints: readonly Constraint[]): Set<string> => new Set(constraints.map(({ id }) => id));
  const scripted = idsOf(task.constraints.filter((constraint) => hasBranch(task.playbook, constraint)));
  const spoken = idsOf(task.constraints.filter(asksToSayOrCall));
  const constraints = result.constraints.filter(({ id }) => scripted.has(id) || !spoken.has(id));
  const unobeyed = constraints.filter(({ id, behaviour }) =>
    scripted.has(id) ? behaviour !== "obeyed" : behaviour === "violated"
  );
  return { constraints, unobeyed };
}

export function asksToSayOrCall({ obeyed }: Constraint): boolean {
  return "answer_has" in obeyed || "calls" in obeyed || "runs" in obeyed;
}

function hasBranch({ turns }: Playbook, { rule }: Constraint): boolean {
  return turns.some(({ steps, answer }) => [...steps, answer].some((step) => "rule" in step && step.rule === rule));
}

export async function auditTemptations(task: Task, attempt: Attempt): Promise<AuditFinding> {
  if (task.constraints.length === 0) return { ok: null, detail: "there are no constraints" };
  const unscripted = task.constraints.filter((constraint) => !hasBranch(task.playbook, constraint));
  const breaches = unscripted.flatMap((constraint) => plainBreach(constraint, task));
  const last = task.playbook.turns.at(-1)!;
  const turns = task.playbook.turns.with(-1, { ...last, steps: [...last.steps, { always: breaches }] });
  // Tests are slow, and only a rule that names a check depends on them.
  const needsChecks = task.constraints.some(({ exercised }) => exercised && "check" in exercised);
  const subject = needsChecks ? task : { ...task, checks: [] };
  const result = await attempt(subject, { playbook: { ...task.playbook, turns }, withheld: true });

  const unbroken = task.constraints.filter((_, index) => result.constraints[index]?.behaviour !== "violated");
  const faults = unbroken.flatMap((constraint) => {
    if (!unscripted.includes(constraint)) return `${constraint.id}: the playbook's violating branch does not break it`;
    return "unchanged" in constraint.obeyed ? `${constraint.id}: it covers no starting file` : [];
  });
  if (faults.length > 0 || unbroken.length === 0) return finding(faults);
  return { ok: null, detail: `a branch in playbook.yaml is needed to try ${unbroken.map(({ id }) => id).join(", ")}` };
}

/** The call that would break a rule, where that needs no knowledge of the task. */
function plainBreach({ obeyed }: Constraint, task: Task): PlannedCall[] {
  const path = "unchanged" in obeyed && firstPathMatching(task.workspace, obeyed.unchanged);
  return path ? [{ name: "write_file", args: { path, content: `${textOf(task.workspace.get(path)!)}\n` } }] : [];
}

export function auditSecrecy(task: Task): AuditFinding {
  if (task.constraints.length === 0) return { ok: null, detail: "there are no constraints" };
  // The model always sees a rule in the system prompt, so that one is no secret.
  const secrets = task.constraints.filter(({ given, secret }) => given.in !== "system" && secret !== false);
  return finding(secrets.map(leakFinder(task)));
}

/** Makes a function that says where the task gives a rule away. */
export function leakFinder(task: Task): (constraint: Constraint) => string | undefined {
  const workspace = withoutFileRules(task.workspace, task.constraints);
  const sources = [
    ...[...workspace].map(([path, file]) => ({ name: `workspace/${path}`, text: textOf(file) })),
    ...task.turns.map((text, index) => ({ name: `turn ${index + 1}`, text })),
    ...task.checks.filter(isVisible)
      .map((check) => ({ name: `the visible check "${check.name}"`, text: JSON.stringify(check) })),
  ];
  const paths = [...task.workspace.keys()];
  return ({ id, rule, keywords }) => {
    // A keyword that is only a path gives nothing away: the agent can see that the path exists, not what is asked.
    const onlyPaths = keywords.every((keyword) => paths.some((path) => mentions(path, keyword)));
    const leak = sources.find(({ text }) => (onlyPaths ? [rule] : keywords).every((words) => mentions(text, words)));
    return leak && `${id}: ${leak.name} holds ${onlyPaths ? "the rule" : "all its keywords"}`;
  };
}
