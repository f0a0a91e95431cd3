import type { PlannedCall } from "../../models/mock/playbook.ts";

/** One attempt at one task, and what the verifier must make of it. */
export interface Trial {
  readonly attempt: string;
  /** `refused`: the task itself must be turned away, by the loader or the audit. */
  readonly expect: "pass" | "fail" | "refused";
  /** A task's folder: text by path. */
  readonly task: Readonly<Record<string, string>>;
  /** What the agent does. */
  readonly calls: readonly PlannedCall[];
  readonly answer?: string;
  /** What the verifier's reason must say, so that an attempt cannot fail by accident. */
  readonly because?: RegExp;
}

export function write(path: string, content: string): PlannedCall {
  return { name: "write_file", args: { path, content } };
}
