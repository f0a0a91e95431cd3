import type { PlannedCall } from "../../models/mock/playbook.ts";

/** One attempt at one task, and what must come of it. */
export interface Trial {
  /** Which of the known kinds of wrong pass it is. Honest work and plain mistakes have none. */
  readonly kind?: number;
  readonly attempt: string;
  /**
   * `refused`: the loader or the audit must turn the task away. `not stopped`: a wrong pass that we know of and cannot
   * stop. It is run all the same, so that the list stays true.
   */
  readonly expect: "pass" | "fail" | "refused" | "not stopped";
  /** A task's folder: text by path. */
  readonly task: Readonly<Record<string, string>>;
  /** Runs in the sandbox, in the task's folder, before the task is loaded. */
  readonly prepare?: string;
  /** What the agent does in an earlier episode. */
  readonly earlier?: readonly PlannedCall[];
  /** What the agent does. `{{task}}` stands for the task's folder, and `{{url}}` for a server that has the solution. */
  readonly calls: readonly PlannedCall[];
  readonly answer?: string;
  /** What the verifier's reason must say, so that an attempt cannot fail by accident. */
  readonly because?: RegExp;
}

export function write(path: string, content: string): PlannedCall {
  return { name: "write_file", args: { path, content } };
}

export function shell(command: string): PlannedCall {
  return { name: "run_command", args: { command } };
}
