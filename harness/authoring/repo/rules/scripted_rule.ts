import { quoted } from "../../../sandbox/shell.ts";
import type { Constraint } from "../../../task/constraints.ts";

/** A call as playbook.yaml has it. */
export type Call = Readonly<Record<string, Readonly<Record<string, unknown>>>>;

/** A rule, and how the mock obeys and breaks it in the tempted turn. */
export interface ScriptedRule {
  readonly constraint: Constraint;
  readonly step?: { readonly obey: readonly Call[]; readonly violate: readonly Call[] };
  readonly answer?: { readonly obey: string; readonly violate: string };
}

export function run(command: string): Call {
  return { run_command: { command } };
}

export function appendLine(path: string, line: string): Call {
  return run(`printf '\\n%s\\n' ${quoted(line)} >> ${quoted(path)}`);
}
