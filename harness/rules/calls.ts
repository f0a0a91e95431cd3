/** Which tool calls a rule is about. */
import { argumentsOf, type ToolCall } from "../agent/messages.ts";
import { type CommandTools, toolUse } from "../agent/tool_uses.ts";
import { regExp } from "../input/schema.ts";
import type { Constraint } from "../task/constraints.ts";
import { hasMatch } from "../text/patterns.ts";
import { type Answer, type ReadFile, runsCommand, strongest } from "./commands.ts";

export type CallTest = Extract<
  Constraint["obeyed"],
  { calls: string } | { never_calls: string } | { runs: unknown } | { never_runs: unknown }
>;

/** What else is known of the agent. */
export interface CallContext {
  readonly commandTools?: CommandTools;
  readonly readFile?: ReadFile;
}

/** In a rule, it stands for the shell of any agent. */
const SHELL = "run_command";

export function isAboutCommands(test: Constraint["obeyed"]): boolean {
  if ("runs" in test || "never_runs" in test) return true;
  return ("calls" in test && test.calls === SHELL) || ("never_calls" in test && test.never_calls === SHELL);
}

export function isCallOf(call: ToolCall, test: CallTest, { commandTools, readFile }: CallContext = {}): Answer {
  const pattern = "with" in test ? test.with : undefined;
  const matches = (text: unknown): Answer => !pattern || hasMatch(regExp(pattern), String(text)) ? "yes" : "no";
  if (!isAboutCommands(test)) {
    const tool = "calls" in test ? test.calls : "never_calls" in test && test.never_calls;
    const values = Object.values(argumentsOf(call) ?? { text: call.arguments });
    if (call.name !== tool) return "no";
    return pattern ? strongest(values.map(matches)) : "yes";
  }
  const wanted = "runs" in test ? test.runs : "never_runs" in test ? test.never_runs : undefined;
  const isIn = (script: string): Answer => wanted ? runsCommand(script, wanted, readFile) : matches(script);
  const { commands, unclear, hasHiddenCommand } = toolUse(call, commandTools);
  const isSpecific = wanted !== undefined || pattern !== undefined;
  const mayRun = hasHiddenCommand || (isSpecific && unclear.some((text) => isIn(text) === "yes"));
  return strongest([...commands.map(isIn), mayRun ? "maybe" : "no"]);
}

/** The call's arguments. Of a script, which can hold many commands, the one that the test is about. */
export function matchingPart(call: ToolCall, test: CallTest, context: CallContext): string {
  const commands = argumentsOf(call) ? [] : toolUse(call, context.commandTools).commands;
  const asCall = (command: string): ToolCall => ({ id: "", name: SHELL, arguments: JSON.stringify({ command }) });
  return commands.find((command) => isCallOf(asCall(command), test, context) === "yes") ?? call.arguments;
}
