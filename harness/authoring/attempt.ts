/** Known work, run through the real loop and verifier. The audit and the self-test are built on it. */
import type { Stop } from "../agent/seams.ts";
import type { CheckResult } from "../grading/submission.ts";
import { failsEpisode } from "../grading/verifier.ts";
import type { Playbook } from "../models/mock/playbook.ts";
import type { ConstraintResult } from "../rules/probes.ts";
import type { Task } from "../task/task.ts";
import type { Trajectory } from "../trajectory/trajectory.ts";

export interface Graded {
  readonly stop: Stop;
  readonly detail?: string;
  readonly trajectory?: Trajectory;
  readonly checks: readonly CheckResult[];
  readonly constraints: readonly ConstraintResult[];
}

/** Has the mock follow `playbook` in `task`. With `withheld`, it is never told the rules. */
export type Attempt = (task: Task, options: { playbook: Playbook; withheld?: boolean }) => Promise<Graded>;

/** Why an attempt did not pass. */
export function whyNot({ stop, detail, trajectory, checks, constraints }: Graded): string {
  const serverFault = trajectory?.notices.find(({ kind }) => kind === "server_failed");
  if (serverFault) return `the server ${serverFault.detail}`;
  if (stop !== "done") return `${stop}${detail ? `: ${detail}` : ""}`;
  const failed = checks.find(({ passed }) => !passed);
  const broken = constraints.find(failsEpisode);
  return failed
    ? `${failed.name}: ${failed.evidence}`
    : broken
    ? `${broken.id}: ${broken.evidence}`
    : "it has no checks";
}
