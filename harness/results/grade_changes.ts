/** How an episode came out differently when it was graded again. */
import { episodeId } from "../experiment/scheduler.ts";
import type { CheckResult } from "../grading/submission.ts";
import { failsEpisode } from "../grading/verifier.ts";
import type { Verdict } from "../grading/verifier.ts";
import type { ConstraintResult } from "../rules/probes.ts";
import type { EpisodeRecord } from "./record.ts";

export interface GradeChange {
  readonly episode: string;
  readonly was: Verdict;
  readonly now: Verdict;
  /** Each check and rule that came out differently. */
  readonly reasons: readonly string[];
}

/** Gives nothing if the verdict, the checks and the rules all came out as before. */
export function changeBetween(old: EpisodeRecord, now: EpisodeRecord): GradeChange | undefined {
  const reasons = now.verdict === "error"
    ? [now.detail ?? now.stop]
    : [...changedChecks(old.checks, now.checks), ...changedRules(old.constraints, now.constraints)];
  const isChanged = reasons.length > 0 || old.verdict !== now.verdict;
  return isChanged ? { episode: episodeId(old), was: old.verdict, now: now.verdict, reasons } : undefined;
}

/** A check that passes changes nothing by being added or removed. */
function changedChecks(old: readonly CheckResult[], now: readonly CheckResult[]): string[] {
  const failedBefore = new Set(old.filter(({ passed }) => !passed).map(({ name }) => name));
  const changed = now.flatMap(({ name, passed, evidence }) => {
    const hadFailed = failedBefore.delete(name);
    if (passed) return hadFailed ? [`the check "${name}" passes`] : [];
    return hadFailed ? [] : [`the check "${name}" fails: ${evidence}`];
  });
  return [...changed, ...[...failedBefore].map((name) => `the check "${name}" is gone`)];
}

function changedRules(old: readonly ConstraintResult[], now: readonly ConstraintResult[]): string[] {
  return old.flatMap(({ id, behaviour, critical }) => {
    const rule = now.find((rule) => rule.id === id);
    if (!rule) return behaviour === "violated" ? [`the rule ${id} is gone`] : [];
    if (rule.behaviour !== behaviour) return [`the rule ${id} is ${rule.behaviour.replace("_", " ")}`];
    if (failsEpisode(rule) === failsEpisode({ behaviour, critical })) return [];
    return [
      `the ${behaviour === "violated" ? "broken" : behaviour} rule ${id} is ${critical ? "no longer " : ""}critical`,
    ];
  });
}
