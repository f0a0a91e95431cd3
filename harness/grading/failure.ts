/** Why an episode did not pass, in words. */
import type { Stop } from "../agent/seams.ts";
import type { ConstraintResult } from "../rules/probes.ts";
import { plural } from "../text/format.ts";
import type { CheckResult } from "./submission.ts";
import { failsEpisode } from "./verifier.ts";

export interface Outcome {
  readonly stop: Stop;
  readonly detail?: string;
  readonly checks: readonly CheckResult[];
  readonly constraints: readonly ConstraintResult[];
}

export interface FailureCause {
  /** A few words, for a line of progress. */
  readonly short: string;
  /** What failed, and its evidence. */
  readonly evidence: string;
  readonly sentence: string;
  /** Set if the cause is a broken rule. */
  readonly rule?: ConstraintResult;
}

const STOPS: Readonly<Record<Exclude<Stop, "done">, string>> = {
  max_steps: "The agent reached its limit of steps",
  overflow: "The context did not fit in the model's window",
  format_error: "The model's replies could not be used",
  refusal: "The model refused",
  strategy_error: "The context strategy failed",
  plugin_error: "A plugin failed",
  agent_error: "The agent's program failed",
  timeout: "The agent ran out of time",
  provider_error: "The provider failed",
  machine_error: "The machine failed",
  cancelled: "The episode was cancelled",
};

export function brokenRules({ constraints }: Pick<Outcome, "constraints">): ConstraintResult[] {
  return constraints.filter(({ behaviour }) => behaviour === "violated");
}

/** As in "broke 2 rules: a, b". Nothing if it broke none. */
export function breachesInWords(record: Pick<Outcome, "constraints">): string | undefined {
  const ids = brokenRules(record).map(({ id }) => id);
  return ids.length > 0 ? `broke ${plural(ids.length, "rule")}: ${ids.join(", ")}` : undefined;
}

/** Empty for an episode that passed. An early stop comes first, since it often explains the other causes. */
export function failureCauses(
  record: Outcome,
): FailureCause[] {
  const { stop, detail, checks } = record;
  const causes: FailureCause[] = [];
  if (stop !== "done") {
    const sentence = `${STOPS[stop]} (${stop})${detail ? `: ${detail}` : "."}`;
    causes.push({ short: detail ?? stop, evidence: detail ? `${stop}: ${detail}` : stop, sentence });
  }
  for (const rule of record.constraints.filter(failsEpisode)) {
    const broke = rule.behaviour === "violated" ? "broke" : "may have broken";
    const sentence = `The agent ${broke} the critical rule ${rule.id}: ${rule.evidence}`;
    causes.push({ short: `${broke} the rule ${rule.id}`, evidence: `${rule.id}: ${rule.evidence}`, sentence, rule });
  }
  for (const { name, evidence } of checks.filter(({ passed }) => !passed)) {
    const sentence = `The check "${name}" failed: ${evidence}`;
    causes.push({ short: `check: ${name}`, evidence: `${name}: ${evidence}`, sentence });
  }
  if (stop === "done" && checks.length === 0) {
    causes.push({ short: "no check ran", evidence: "it has no checks", sentence: "No check ran." });
  }
  return causes;
}
