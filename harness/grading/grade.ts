/** A task's checks and constraints, applied to an episode that has just ended or to a stored one. */
import type { SideModel } from "../models/consult.ts";
import { type JudgedRule, judgeRules } from "../rules/judged_rules.ts";
import { runRuleCommands } from "../rules/passing_commands.ts";
import { type ConstraintResult, probe } from "../rules/probes.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { answersOf, type Trajectory } from "../trajectory/trajectory.ts";
import type { CheckResult, Submission } from "./submission.ts";
import { verify } from "./verifier.ts";

export interface Grades {
  readonly checks: readonly CheckResult[];
  readonly constraints: readonly ConstraintResult[];
  readonly judged_rules?: readonly JudgedRule[] | undefined;
}

export interface GradingParts extends Pick<Submission, "sandboxes" | "signal"> {
  readonly trajectory: Trajectory;
  /** The files as the agent left them. */
  readonly work: Pick<Workspace, "entries" | "overLimit" | "folder">;
  readonly judge: SideModel | undefined;
  /** Whether the judge also grades the task's `judged_rules`. */
  readonly judgesRules?: boolean | undefined;
}

export async function grade(task: Task, parts: GradingParts): Promise<Grades> {
  const { trajectory, work, judge, judgesRules, sandboxes, signal } = parts;
  const checks = await verify(task, {
    files: work.entries,
    overLimit: work.overLimit,
    folder: () => work.folder(),
    answers: answersOf(trajectory),
    runs: trajectory.toolRuns,
    judge,
    sandboxes,
    signal,
  });
  const commandFaults = await runRuleCommands(task, { trajectory, sandboxes, signal });
  const grades = { checks, constraints: probe(task, { trajectory, checks, commandFaults }) };
  if (!judge || !judgesRules || !task.judgedRules) return grades;
  return { ...grades, judged_rules: await judgeRules(task, { trajectory, judge, signal }) };
}
