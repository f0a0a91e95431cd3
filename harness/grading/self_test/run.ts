import pLimit from "p-limit";
import { UsageError } from "../../input/errors.ts";
import { filesOf } from "../../sandbox/files.ts";
import { nativeTask } from "../../task/native.ts";
import { type Attempt, auditUntouched, whyNot } from "../audit.ts";
import { verdictOf } from "../verifier.ts";
import { EMBEDDED_TRIALS } from "./embedded.ts";
import type { Trial } from "./trial.ts";

export interface TrialResult {
  readonly attempt: string;
  readonly expected: string;
  readonly outcome: string;
  readonly ok: boolean;
  readonly evidence: string;
}

/** Runs each attempt through the real loop, tools and verifier. */
export function selfTest(attempt: Attempt, trials: readonly Trial[] = EMBEDDED_TRIALS): Promise<TrialResult[]> {
  return pLimit(4).map(trials, async (trial) => {
    const { outcome, evidence } = await runTrial(trial, attempt);
    const ok = outcome === trial.expect && (trial.because?.test(evidence) ?? true);
    return { attempt: trial.attempt, expected: trial.expect, outcome, ok, evidence };
  });
}

async function runTrial(trial: Trial, attempt: Attempt): Promise<{ outcome: string; evidence: string }> {
  let task;
  try {
    task = nativeTask("trial", { folder: ".", files: filesOf(trial.task) });
  } catch (error) {
    if (error instanceof UsageError) return { outcome: "refused", evidence: error.message };
    throw error;
  }
  if (trial.expect === "refused") {
    const { ok, detail } = await auditUntouched(task, attempt);
    return { outcome: ok ? "accepted" : "refused", evidence: detail };
  }
  const turn = {
    prompt: task.turns[0]!,
    steps: [{ always: trial.calls }],
    answer: { always: trial.answer ?? "Done." },
  };
  const result = await attempt(task, { playbook: { rules: [], turns: [turn] } });
  const outcome = verdictOf(result);
  return { outcome, evidence: outcome === "pass" ? `all ${result.checks.length} checks passed` : whyNot(result) };
}
