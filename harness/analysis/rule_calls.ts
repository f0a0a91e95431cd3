/** Which tool calls a rule is about. */
import { argumentsOf, type ToolCall } from "../agent/messages.ts";
import { commandOf, withoutFileTexts } from "../agent/shell_calls.ts";
import { regExp } from "../input/schema.ts";
import { hasMatch } from "../text/patterns.ts";

export interface CallTest {
  /** "run_command" stands for the shell of any agent. */
  readonly tool: string;
  /** A pattern that the command, or one argument of another tool, must match. */
  readonly with?: string | undefined;
  /** Only what a command runs counts, and not what it writes to a file. */
  readonly isAboutRunning?: boolean;
}

type AboutCalls =
  | { never_calls: string; with?: string | undefined }
  | { calls: string; with?: string | undefined }
  | { never_runs: string }
  | { runs: string };

export function callTestOf(test: AboutCalls): CallTest {
  if ("runs" in test) return { tool: "run_command", with: test.runs, isAboutRunning: true };
  if ("never_runs" in test) return { tool: "run_command", with: test.never_runs, isAboutRunning: true };
  return { tool: "calls" in test ? test.calls : test.never_calls, with: test.with };
}

export function isCallOf(call: ToolCall, test: CallTest): boolean {
  const command = test.tool === "run_command" ? commandOf(call) : undefined;
  if (command === undefined && call.name !== test.tool) return false;
  const values = command === undefined
    ? Object.values(argumentsOf(call) ?? { text: call.arguments })
    : [test.isAboutRunning ? withoutFileTexts(command) : command];
  return !test.with || values.some((value) => hasMatch(regExp(test.with!), String(value)));
}
