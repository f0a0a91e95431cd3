import type { Playbook } from "../models/mock/playbook.ts";
import type { Files } from "../sandbox/files.ts";
import type { Check, Constraint, TaskFile } from "./schema.ts";

export interface Task {
  readonly name: string;
  /** Changes when anything changes that could change a result. */
  readonly hash: string;
  readonly tags: readonly string[];
  readonly sandbox: TaskFile["sandbox"];
  readonly turns: readonly string[];
  readonly checks: readonly Check[];
  readonly constraints: readonly Constraint[];
  /** The starting files. */
  readonly workspace: Files;
  /** Laid over `workspace`, the reference solution. Empty if there is none. */
  readonly solution: Files;
  /** Laid over the agent's files at grading. */
  readonly hidden: Files;
  readonly playbook: Playbook;
  /** What `playbook` was made from. */
  readonly reference: "playbook" | "solution" | "none";
}
