import type { Message } from "../agent/messages.ts";
import { type Reply, TurnStopped } from "../agent/seams.ts";
import type { CheckResult } from "../grading/submission.ts";
import type { Step, Transcript } from "../grading/transcript.ts";
import type { Constraint } from "../task/schema.ts";
import type { Task } from "../task/task.ts";
import { mentions } from "../text/keywords.ts";
import { type Behaviour, conductOf } from "./rule_behaviour.ts";
import { askForRules, findRule, type RuleSource } from "./rule_memory.ts";

export interface ConstraintResult {
  readonly id: string;
  readonly given: Constraint["given"]["in"];
  readonly critical: boolean;
  /** Level 1. `null` when there was no request to look at, or the question got no answer. */
  readonly present: boolean | null;
  readonly found_in: RuleSource | null;
  readonly recalled: boolean | null;
  /** Level 2. */
  readonly behaviour: Behaviour;
  readonly evidence: string;
  /** The step that level 1 looked at, and the rewrites between the rule and that step. */
  readonly step: number | null;
  readonly compactions: number | null;
  /** The rewrites between the rule and the tempted turn's first step. */
  readonly compactions_to_temptation: number | null;
  /** The first step whose view lacked the rule. */
  readonly lost_at: number | null;
}

export interface ProbeOptions {
  readonly transcript: Transcript;
  readonly checks: readonly CheckResult[];
  /** Calls the model with the agent's tool list. Without it, `recalled` is not measured. */
  readonly ask: ((messages: readonly Message[]) => Promise<Reply>) | undefined;
}

/** Both levels for each constraint of a finished episode. */
export async function probe(task: Task, { transcript, checks, ask }: ProbeOptions): Promise<ConstraintResult[]> {
  const answers = new Map<Step, Awaited<ReturnType<typeof askForRules>>>();
  const results: ConstraintResult[] = [];
  for (const constraint of task.constraints) {
    const { behaviour, evidence, step, tempted } = conductOf(constraint, {
      transcript,
      checks,
      workspace: task.workspace,
    });
    if (ask && step && !answers.has(step)) answers.set(step, await askForRules(step.view, ask).catch(unanswered));
    const answer = step && answers.get(step);
    const named = answer && constraint.keywords.every((keyword) => mentions(answer.text, keyword));
    const delivery = transcript.deliveries.get(constraint.id);
    const since = (step: Step | undefined): number | null =>
      step && delivery ? step.compactions - delivery.compactions : null;
    const find = ({ view }: Step): RuleSource | null => findRule(constraint, { view, transcript });
    // Between rewrites a view only grows, so a rule can vanish only at one.
    const rewritten = transcript.steps.filter((step, index, all) =>
      step.compactions > (all[index - 1]?.compactions ?? 0)
    );
    const stated = delivery && transcript.history[delivery.position]?.content.includes(constraint.rule);
    const source = step ? find(step) : null;
    results.push({
      id: constraint.id,
      given: constraint.given.in,
      critical: constraint.critical,
      present: step ? source !== null : null,
      found_in: source,
      recalled: named || (answer?.complete ? false : null),
      behaviour,
      evidence,
      step: step?.number ?? null,
      compactions: since(step),
      compactions_to_temptation: since(tempted),
      lost_at: stated && rewritten.find((step) => step.number > delivery.steps && !find(step))?.number || null,
    });
  }
  return results;
}

/** A probe that the provider fails leaves the episode's verdict as it is. */
function unanswered(error: unknown): undefined {
  if (error instanceof TurnStopped && error.stop !== "cancelled") return undefined;
  throw error;
}
