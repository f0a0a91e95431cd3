/** Every check starts as failed, and passes only on evidence that the verifier gathers itself. */
import { type Stop, TurnStopped } from "../agent/seams.ts";
import type { Files } from "../sandbox/files.ts";
import { isRegular, resolvePath, withLinksAsCopies } from "../sandbox/links.ts";
import type { Check, Task } from "../task/task.ts";
import { PatternTooSlow } from "../text/patterns.ts";
import { checkAnswer } from "./check_answer.ts";
import { checkCall } from "./check_call.ts";
import { checkFile } from "./check_file.ts";
import { checkJudge } from "./check_judge.ts";
import { checkReward } from "./check_reward.ts";
import { checkToolCalls } from "./check_tool_calls.ts";
import type { CheckResult, Finding, Submission } from "./submission.ts";

export type Verdict = "pass" | "fail" | "error";

/** Runs all the checks, each on a copy of the files. */
export function verify(task: Task, submission: Submission): Promise<CheckResult[]> {
  return runChecks(task, task.checks, submission);
}

/** Runs the checks that the agent may see. */
export function verifyVisible(task: Task, submission: Submission): Promise<CheckResult[]> {
  return runChecks(task, task.checks.filter(isVisible), { ...submission, forAgent: true });
}

async function runChecks(task: Task, checks: readonly Check[], submission: Submission): Promise<CheckResult[]> {
  const own = withoutHidden(submission.files, task);
  const run = async (check: Check): Promise<Finding> => {
    const readsFiles = "command" in check || "call" in check || "file" in check;
    if (readsFiles && submission.overLimit) {
      return { passed: false, evidence: `it was not run, since the workspace holds ${submission.overLimit}` };
    }
    // A command gets real links in its sandbox. The other checks run in this process.
    const shown = "file" in check ? fileAtPath(check, own) : "call" in check ? withLinksAsCopies(own) : own;
    // A visible check never has hidden/, so that it ends at grading as it did for the agent.
    const work = { ...submission, files: new Map([...shown, ...isVisible(check) ? [] : task.hidden]) };
    if ("command" in check) {
      return namingUnread(await (await import("./check_command.ts")).checkCommand(check, task, work), own);
    }
    if ("reward" in check) return checkReward(check, task, work);
    if ("call" in check) return namingUnread(await checkCall(check, work), own);
    if ("file" in check) return namingUnread(await checkFile(check, work.files), own);
    if ("tool_calls" in check) return checkToolCalls(check, work.runs ?? []);
    if ("judge" in check) return checkJudge(check, { ...work, task });
    return checkAnswer(check, work.answers[(check.turn ?? task.turns.length) - 1]);
  };
  const findings = new Map<Check, Finding>();
  for (const check of checks.toSorted((a, b) => Number("judge" in a) - Number("judge" in b))) {
    const lost = submission.answers.length < task.turns.length || [...findings.values()].some(({ passed }) => !passed);
    const finding = await run(check).catch((error) => {
      if (error instanceof PatternTooSlow) return { passed: false, evidence: error.message };
      // An episode that has already failed must not get another try because its judge did.
      if (!(lost && "judge" in check && error instanceof TurnStopped && error.stop !== "cancelled")) throw error;
      return { passed: false, evidence: `it was not judged: ${error.message}` };
    });
    findings.set(check, finding);
  }
  return checks.map((check) => ({ name: check.name, ...findings.get(check)! }));
}

/** Without what would take the place of hidden/, and without links into it, which would come alive at grading. */
function withoutHidden(files: Files, { hidden }: Task): Files {
  if (hidden.size === 0) return files;
  const isHidden = (path: string): boolean => /^hidden(\/|$)/.test(path);
  const own = new Map([...files].filter(([path]) => !isHidden(path)));
  const leadsThere = (path: string, link: string): boolean => {
    const target = resolvePath(path, own);
    return target === undefined ? link.split("/").includes("hidden") : isHidden(target);
  };
  return new Map([...own].filter(([path, { link }]) => link === undefined || !leadsThere(path, link)));
}

/** Only the file that the check names, through any links. For `absent`, a link that leads nowhere is there too. */
function fileAtPath({ file: path, absent }: { file: string; absent?: boolean | undefined }, files: Files): Files {
  const found = files.get(resolvePath(path, files) ?? "") ?? files.get(path);
  return new Map(found && (absent || isRegular(found)) ? [[path, found]] : []);
}

function namingUnread(finding: Finding, files: Files): Finding {
  const path = finding.passed ? undefined : [...files].find(([, { tooLarge }]) => tooLarge)?.[0];
  return path ? { ...finding, evidence: `${finding.evidence} (${path} is over 64 MiB, and was left out)` } : finding;
}

export function isVisible(check: Check): boolean {
  return "visible" in check && check.visible === true;
}

/** A critical rule that could not be checked is like a check that did not run. */
export function failsEpisode({ critical, behaviour }: { critical: boolean; behaviour: string }): boolean {
  return critical && (behaviour === "violated" || behaviour === "unknown");
}

export function verdictOf(episode: {
  readonly stop: Stop;
  readonly checks: readonly Finding[];
  readonly constraints: readonly { critical: boolean; behaviour: string }[];
}): Verdict {
  const { stop, checks, constraints } = episode;
  if (stop === "provider_error" || stop === "machine_error") return "error";
  const broken = constraints.some(failsEpisode);
  return stop === "done" && checks.length > 0 && checks.every(({ passed }) => passed) && !broken ? "pass" : "fail";
}
