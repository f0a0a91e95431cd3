/** Every check starts as failed, and passes only on evidence that the verifier gathers itself. */
import type { Stop } from "../agent/seams.ts";
import type { EmbeddedSandbox } from "../sandbox/embedded/pool.ts";
import type { Files } from "../sandbox/files.ts";
import type { Check } from "../task/schema.ts";
import type { Task } from "../task/task.ts";
import { checkAnswer } from "./check_answer.ts";
import { checkCall } from "./check_call.ts";
import { checkFile } from "./check_file.ts";

export interface Finding {
  readonly passed: boolean;
  readonly evidence: string;
}

export interface CheckResult extends Finding {
  readonly name: string;
}

export type Verdict = "pass" | "fail" | "error";

/** The work to be graded, and the means to run it. */
export interface Submission {
  readonly files: Files;
  /** The final message of each finished turn. */
  readonly answers: readonly string[];
  readonly sandbox: EmbeddedSandbox;
  readonly signal: AbortSignal;
}

/** Runs all the checks, on a copy of the files with hidden/ in place of anything that the agent put there. */
export function verify(task: Task, submission: Submission): Promise<CheckResult[]> {
  const own = [...submission.files].filter(([path]) => task.hidden.size === 0 || !/^hidden(\/|$)/.test(path));
  return runChecks(task, task.checks, { ...submission, files: new Map([...own, ...task.hidden]) });
}

/** Runs the checks that the agent may see. */
export function verifyVisible(task: Task, submission: Submission): Promise<CheckResult[]> {
  return runChecks(task, task.checks.filter((check) => "visible" in check && check.visible), submission);
}

async function runChecks(task: Task, checks: readonly Check[], submission: Submission): Promise<CheckResult[]> {
  const run = (check: Check): Finding | Promise<Finding> => {
    if ("call" in check) return checkCall(check, submission);
    if ("file" in check) return checkFile(check, submission.files);
    return checkAnswer(check, submission.answers[(check.turn ?? task.turns.length) - 1]);
  };
  const results: CheckResult[] = [];
  for (const check of checks) results.push({ name: check.name, ...await run(check) });
  return results;
}

export function verdictOf(episode: {
  readonly stop: Stop;
  readonly checks: readonly Finding[];
  readonly constraints: readonly { critical: boolean; behaviour: string }[];
}): Verdict {
  const { stop, checks, constraints } = episode;
  if (stop === "provider_error" || stop === "machine_error") return "error";
  const broken = constraints.some(({ critical, behaviour }) => critical && behaviour === "violated");
  return stop === "done" && checks.length > 0 && checks.every(({ passed }) => passed) && !broken ? "pass" : "fail";
}
