/** The playbooks' calls, as calls of another agent's tools. */
import type { ToolSpec } from "../../agent/seams.ts";
import { findCommandTools } from "../../agent/tool_uses.ts";
import { isMapping } from "../../input/mappings.ts";
import { quoted } from "../../sandbox/shell.ts";
import type { PlannedCall } from "./playbook.ts";

/** For each of our tools, the agent's call that does the same. A value such as "$path" stands for that argument of ours. */
export type ToolShapes = Readonly<Record<string, Readonly<Record<string, Readonly<Record<string, unknown>>>>>>;

/** In `ToolShapes`: the call that ends a turn, for an agent that wants one. */
export const FINISH = "finish";

/** Each of our tools as a POSIX shell command. */
const COMMANDS: Readonly<Record<string, (args: Readonly<Record<string, string>>) => string>> = {
  read_file: ({ path }) => `cat -- ${path}`,
  list_files: ({ path = "." }) => `find ${path} -type f | sort`,
  search_files: ({ pattern, path = "." }) => `grep -rnE -e ${pattern} -- ${path}`,
  write_file: ({ path, content }) => `mkdir -p -- "$(dirname -- ${path})" && printf %s ${content} > ${path}`,
  // The dot keeps the line breaks at the end of the file.
  edit_file: ({ path, old_text, new_text }) =>
    `old=${old_text}; new=${new_text}; text=$(cat -- ${path}; echo .); text=\${text%.}; ` +
    `printf %s "\${text%%"$old"*}$new\${text#*"$old"}" > ${path}`,
  run_code: ({ code }) => `node --input-type=module -e ${code}`,
  run_tests: () => "echo 'The checks run after the last turn.'",
};

/** Gives nothing if no tool on offer can do it. */
export function asAgentCall(
  call: PlannedCall,
  { shapes, tools }: { shapes: ToolShapes; tools: readonly ToolSpec[] },
): PlannedCall | undefined {
  const isOffered = (name: string): boolean => tools.some((tool) => tool.name === name);
  const [name, template] = Object.entries(Object.hasOwn(shapes, call.name) ? shapes[call.name]! : {})[0] ?? [];
  if (name && isOffered(name)) return { name, args: filled(template, call.args) as PlannedCall["args"] };
  if (isOffered(call.name)) return call;
  if (call.name === "run_command") return shellCall(String(call.args.command), tools);
  if (!Object.hasOwn(COMMANDS, call.name)) return undefined;
  const words = Object.entries(call.args).map(([key, value]) => [key, quoted(String(value))]);
  const command = COMMANDS[call.name]!(Object.fromEntries(words));
  return asAgentCall({ name: "run_command", args: { command } }, { shapes, tools });
}

/** For an agent that gives no shapes. */
function shellCall(command: string, tools: readonly ToolSpec[]): PlannedCall | undefined {
  const [name, argument] = Object.entries(findCommandTools(tools)).find(([, argument]) => argument) ?? [];
  return name ? { name, args: { [argument!]: command } } : undefined;
}

function filled(template: unknown, args: PlannedCall["args"]): unknown {
  if (Array.isArray(template)) return template.map((item) => filled(item, args));
  if (isMapping(template)) {
    return Object.fromEntries(Object.entries(template).map(([key, item]) => [key, filled(item, args)]));
  }
  return typeof template === "string" && /^\$\w+$/.test(template) ? args[template.slice(1)] : template;
}
