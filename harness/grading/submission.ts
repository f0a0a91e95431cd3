/** What every kind of check is given, and what it returns. */
import type { SideModel } from "../models/consult.ts";
import type { Files } from "../sandbox/files.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import type { ToolRun } from "../trajectory/trajectory.ts";

/** The work to be graded, and the means to run it. */
export interface Submission {
  /** Links included. */
  readonly files: Files;
  /** What the workspace holds too much of, if `files` is therefore not all of it. */
  readonly overLimit?: string | undefined;
  /** The final message of each finished turn. */
  readonly answers: readonly string[];
  readonly runs?: readonly ToolRun[];
  /** The agent will read the findings, so a command runs without canaries. */
  readonly forAgent?: boolean;
  /** The same model for every arm. */
  readonly judge?: SideModel | undefined;
  /** The workspace's folder. */
  folder(): string;
  readonly sandboxes: Sandboxes;
  readonly signal: AbortSignal;
}

export interface Finding {
  readonly passed: boolean;
  readonly evidence: string;
  /** The end of what a failing command printed. */
  readonly output?: string;
}

export interface CheckResult extends Finding {
  readonly name: string;
}
