/** The playbooks' calls, as calls of another agent's tools. */
import { toolKind } from "../../agent/known_tools.ts";
import type { ToolSpec } from "../../agent/seams.ts";
import { findCommandTools } from "../../agent/tool_uses.ts";
import { isMapping } from "../../input/mappings.ts";
import { type JsonSchema, shapeOf } from "../../json_schema/subschemas.ts";
import { quoted } from "../../sandbox/shell.ts";
import type { PlannedCall } from "./playbook.ts";

/** For each of our tools, the agent's call that does the same. In a value, "$path" stands for that argument of ours. */
export type ToolShapes = Readonly<Record<string, Readonly<Record<string, Readonly<Record<string, unknown>>>>>>;

/** In `ToolShapes`: the call that ends a turn, for an agent that wants one. */
export const FINISH = "finish";

/** The name of the only argument of a tool that takes plain text, and no JSON. */
export const PLAIN_TEXT = "";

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
  // For most of OpenAI's models, Codex offers its tools only to the JavaScript of one tool, which takes plain text.
  const script = name && tools.find((tool) => toolKind(tool.name) === "script" && tool.description.includes(name));
  if (script) {
    const code = `text(await tools.${name}(${JSON.stringify(filled(template, call.args))}));`;
    return { name: script.name, args: { [PLAIN_TEXT]: code } };
  }
  if (tools.some((tool) => tool.name === call.name && fits(call.args, tool))) return call;
  if (call.name === "run_command") return shellCall(String(call.args.command), tools);
  if (!Object.hasOwn(COMMANDS, call.name)) return undefined;
  const words = Object.entries(call.args).map(([key, value]) => [key, quoted(String(value))]);
  const command = COMMANDS[call.name]!(Object.fromEntries(words));
  return asAgentCall({ name: "run_command", args: { command } }, { shapes, tools });
}

/** Whether the tool takes each of these arguments, and needs no other. A playbook's paths are relative. */
function fits(args: PlannedCall["args"], { parameters }: ToolSpec): boolean {
  const { properties, required } = shapeOf(parameters);
  const isTaken = ([name, value]: [string, unknown]): boolean => {
    const schema = properties[name];
    if (!isMapping(schema)) return schema === true;
    const description = String(schema.description ?? "");
    const wantsAbsolute = /\babsolute\b/i.test(description) && !/\bor (an? )?(relative|absolute)\b/i.test(description);
    return takesType(schema, value) && !(name === "path" && wantsAbsolute);
  };
  return Object.entries(args).every(isTaken) && required.every((name) => name in args);
}

function takesType({ type }: JsonSchema, value: unknown): boolean {
  const own = Array.isArray(value) ? "array" : typeof value;
  return type === undefined || [type].flat().some((name) => name === own || (name === "integer" && own === "number"));
}

/** For an agent that gives no shapes. */
function shellCall(command: string, tools: readonly ToolSpec[]): PlannedCall | undefined {
  const [name, argument] = Object.entries(findCommandTools(tools)).find(([, argument]) => argument) ?? [];
  if (!name || !argument) return undefined;
  const { properties, required } = shapeOf(tools.find((tool) => tool.name === name)!.parameters);
  const others = required.filter((key) => key !== argument).map((key) => [key, plainValue(key, properties[key])]);
  const list = /commands$/i.test(argument) ? [command] : ["sh", "-c", command];
  const value = takesType(properties[argument] as JsonSchema, command) ? command : list;
  return { name, args: { [argument]: value, ...Object.fromEntries(others) } };
}

/** For an argument that a shell tool requires beside the command, such as a description or a time limit. */
function plainValue(name: string, schema: unknown): unknown {
  const { type, default: preset, enum: choices, maximum } = isMapping(schema) ? schema : {} as JsonSchema;
  if (preset !== undefined) return preset;
  if (Array.isArray(choices)) return choices[0];
  const types = [type].flat();
  if (types.includes("null")) return null;
  // Long enough, whether it is seconds or milliseconds.
  if (types.includes("number") || types.includes("integer")) return maximum ?? 60_000;
  if (types.includes("boolean")) return false;
  if (types.includes("array")) return [];
  if (types.includes("object")) return {};
  return /dir|cwd|path|folder/i.test(name) ? "." : "Does the next step";
}

export function filled(template: unknown, args: PlannedCall["args"]): unknown {
  if (Array.isArray(template)) return template.map((item) => filled(item, args));
  if (isMapping(template)) {
    return Object.fromEntries(Object.entries(template).map(([key, item]) => [key, filled(item, args)]));
  }
  if (typeof template !== "string") return template;
  // By itself, an argument keeps its type, and is left out if the call has none.
  if (/^\$[a-z_]+$/.test(template)) return args[template.slice(1)];
  const values: PlannedCall["args"] = { path: ".", ...args };
  return template.replace(/\$(\w+)|\$\{(\w+)\}/g, (text, bare, braced) => {
    const name = bare ?? braced;
    return Object.hasOwn(values, name) ? String(values[name]) : text;
  });
}
