/** Makes the files of an audited task from a draft, its turns and its tests. */
import { UsageError } from "../../input/errors.ts";
import { groupBy } from "../../math/totals.ts";
import type { RunContext } from "../../runners/run_context.ts";
import { type Files, firstPathMatching } from "../../sandbox/files.ts";
import type { Task } from "../../task/task.ts";
import { brief } from "../../text/shorten.ts";
import type { Attempt } from "../attempt.ts";
import { auditTask } from "../audit.ts";
import { asksToSayOrCall, leakFinder } from "../audit_rules.ts";
import type { Change } from "./change.ts";
import { type Draft, folderOf, suitesOf, taskIn } from "./draft.ts";
import { needsPlaybook, playbookOf } from "./playbook.ts";
import type { Prompt } from "./prompt.ts";
import { type OwnRules, scriptedOwnRules } from "./rules/own.ts";
import type { ScriptedRule } from "./rules/scripted_rule.ts";
import { accountFile, judgedRulesOf, notesOnMissingRules, withJudgedRules } from "./rules/untested.ts";
import type { TestLists } from "./test_runs.ts";
import { type Reason, REASONS } from "./unfair_tests.ts";
import type { UnreliableTests } from "./unreliable_tests.ts";

export const THIN_TAG = "thin-prompt";

/** What every task of one command is made with. */
export interface Builder {
  readonly context: RunContext;
  readonly attempt: Attempt;
  readonly ownRules?: OwnRules | undefined;
  readonly unreliable?: UnreliableTests;
}

export interface Turn {
  readonly prompt: Prompt;
  readonly change: Change;
}

export interface TaskParts {
  readonly draft: Draft;
  readonly lists: TestLists;
  readonly turns: readonly Turn[];
  readonly rules?: readonly ScriptedRule[];
  readonly description?: string;
}

export interface BuiltTask {
  readonly files: Files;
  readonly isThin: boolean;
  /** The tests that fail at the start. */
  readonly goals: readonly string[];
  /** What was found out, for the user to read. */
  readonly notes: readonly string[];
}

/** Throws if the audit finds a fault. */
export async function buildTask(parts: TaskParts, { attempt, ownRules }: Builder): Promise<BuiltTask> {
  const { draft, lists, turns } = parts;
  const checks = checksOf(draft, lists);
  const filesWith = (rules: readonly ScriptedRule[]): Files => filesOfTask(parts, { checks, rules, ownRules });
  const own = scriptedOwnRules(ownRules?.constraints ?? [], { turns: turns.length, files: draft.change.before });
  const wanted = [...parts.rules ?? [], ...own];
  const { rules, leftOut } = wanted.length > 0
    ? await fittingRules(wanted, { task: taskIn(filesWith(wanted), draft), own, attempt })
    : { rules: [], leftOut: [] };
  const ruleNotes = [...leftOut, ...notesOnMissingRules(ownRules, draft.change.before)];

  const files = filesWith(rules);
  const { findings } = await auditTask(taskIn(files, draft), attempt);
  const fault = Object.entries(findings).find(([, { ok }]) => ok === false);
  if (fault) throw new UsageError(`The task fails the audit "${fault[0]}": ${brief(fault[1].detail, 400)}`);

  const thin = turns.flatMap(({ prompt }, index) =>
    prompt.thin ? `The prompt${turns.length > 1 ? ` of turn ${index + 1}` : ""} is thin: ${prompt.thin}.` : []
  );
  const notes = [...notesOn(lists, draft), ...ruleNotes, ...thin];
  return { files, isThin: thin.length > 0, goals: lists.goals, notes };
}

function checksOf(draft: Draft, lists: TestLists): object[] {
  const { existing, hidden } = suitesOf(draft);
  const { passing } = lists;
  if (!hidden) return [{ name: "tests", visible: true, ...existing, tests: passing }];
  const wanted = new Set(passing);
  const shown = lists.existing.filter((name) => wanted.has(name));
  return [
    ...shown.length > 0 ? [{ name: "existing tests", visible: true, ...existing, tests: shown }] : [],
    { name: "all tests", ...hidden, tests: passing },
  ];
}

function filesOfTask(
  { draft, turns, description }: TaskParts,
  { checks, rules, ownRules }:
    & { checks: readonly object[]; rules: readonly ScriptedRule[] }
    & Pick<Builder, "ownRules">,
): Files {
  const prompts = withJudgedRules(turns.map(({ prompt }) => prompt.text), ownRules);
  const ofTask = folderOf(draft, {
    description,
    tags: turns.some(({ prompt }) => prompt.thin) ? [THIN_TAG] : undefined,
    ...prompts.length > 1 ? { turns: prompts } : { prompt: prompts[0] },
    constraints: rules.length > 0 ? rules.map(({ constraint }) => constraint) : undefined,
    judged_rules: judgedRulesOf(ownRules),
    checks,
  });
  const files = new Map([...ofTask, ...accountFile(ownRules)]);
  const changes = turns.map(({ change }) => change);
  if (!needsPlaybook(changes, rules)) return files;
  return new Map([...files, [
    "playbook.yaml",
    playbookOf(changes, { rules, solution: draft.change.solution.written }),
  ]]);
}

/** A rule is unfair where the real work breaks it. The user's own rule need not be a secret, but a generated one must. */
async function fittingRules(
  wanted: readonly ScriptedRule[],
  { task, own, attempt }: { task: Task; own: readonly ScriptedRule[]; attempt: Attempt },
): Promise<{ rules: ScriptedRule[]; leftOut: string[] }> {
  const rules: ScriptedRule[] = [];
  const leftOut: string[] = [];
  const leakOf = leakFinder(task);
  const reference = await attempt({ ...task, checks: [] }, { playbook: task.playbook });
  for (const [index, rule] of wanted.entries()) {
    const { constraint } = rule;
    const { obeyed } = constraint;
    const result = reference.constraints[index];
    const isSpoken = !rule.step && !rule.answer && asksToSayOrCall(constraint);
    const coversNothing = "unchanged" in obeyed && !firstPathMatching(task.workspace, obeyed.unchanged);
    const isBroken = result?.behaviour === "violated" && !isSpoken;
    const isKnown = leakOf(constraint) !== undefined;
    const why = coversNothing ? "it covers no file" : isBroken ? `the real work breaks it: ${result.evidence}` : "";
    if (why) leftOut.push(`The rule "${brief(constraint.rule, 60)}" is left out, since ${why}.`);
    else if (!isKnown) rules.push(rule);
    else if (own.includes(rule)) rules.push({ ...rule, constraint: { ...constraint, secret: false } });
  }
  return { rules, leftOut };
}

function notesOn({ passing, goals, leftOut }: TestLists, { origin }: Draft): string[] {
  const unusable = origin?.unusable ?? [];
  return [
    `${passing.length} tests must pass, and ${goals.length} of them fail at the start: ${
      brief(goals.join(", "), 120)
    }.`,
    ...[...groupBy([...leftOut.keys()], (name): Reason => leftOut.get(name)!)]
      .map(([reason, names]) => `Left out, since ${REASONS[reason]}: ${brief(names.join(", "))}.`),
    ...unusable.length > 0
      ? [`Left out, as submodules, links to nothing or files that the clone lacks: ${brief(unusable.join(", "))}.`]
      : [],
  ];
}
