/** Known work, run through the real loop and verifier. The audit and the self-test are built on it. */
import { failureCauses, type Outcome } from "../grading/failure.ts";
import type { Playbook } from "../models/mock/playbook.ts";
import type { Task } from "../task/task.ts";
import type { Trajectory } from "../trajectory/trajectory.ts";

export interface Graded extends Outcome {
  readonly trajectory?: Trajectory;
}

/** Has the mock follow `playbook` in `task`. With `withheld`, it is never told the rules. */
export type Attempt = (task: Task, options: { playbook: Playbook; withheld?: boolean }) => Promise<Graded>;

/** Why an attempt did not pass. */
export function whyNot(graded: Graded): string {
  const serverFault = graded.trajectory?.notices.find(({ kind }) => kind === "server_failed");
  return serverFault ? `the server ${serverFault.detail}` : failureCauses(graded)[0]!.evidence;
}
