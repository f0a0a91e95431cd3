/** Known work, run through the real loop and verifier. The audit and the self-test are built on it. */
import type { Stop } from "../agent/seams.ts";
import type { ConstraintResult } from "../analysis/probes.ts";
import type { Playbook } from "../models/mock/playbook.ts";
import type { Task } from "../task/task.ts";
import type { EpisodeEvent } from "../trajectory/events.ts";
import type { CheckResult } from "./submission.ts";

export interface Graded {
  readonly stop: Stop;
  readonly detail?: string;
  readonly events?: readonly EpisodeEvent[];
  readonly checks: readonly CheckResult[];
  readonly constraints: readonly ConstraintResult[];
}

/** Has the mock follow `playbook` in `task`. With `withheld`, it is never told the rules. */
export type Attempt = (task: Task, options: { playbook: Playbook; withheld?: boolean }) => Promise<Graded>;

/** Why an attempt did not pass. */
export function whyNot({ stop, detail, events, checks, constraints }: Graded): string {
  for (const event of events ?? []) {
    if (event.type === "notice" && event.kind === "server_failed") return `the server ${event.detail}`;
  }
  if (stop !== "done") return `${stop}${detail ? `: ${detail}` : ""}`;
  const failed = checks.find(({ passed }) => !passed);
  const broken = constraints.find(({ critical, behaviour }) => critical && behaviour === "violated");
  return failed
    ? `${failed.name}: ${failed.evidence}`
    : broken
    ? `${broken.id}: ${broken.evidence}`
    : "it has no checks";
}
