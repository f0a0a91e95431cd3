/** What a tool call of any agent does: the commands that it runs, and the files that it reads or changes. */
import { isMapping } from "../input/mappings.ts";
import { shapeOf } from "../json_schema/subschemas.ts";
import { shellWord } from "../sandbox/shell.ts";
import { type FileUse, fileUse, patchedPaths, toolKind } from "./known_tools.ts";
import { argumentsOf, type ToolCall } from "./messages.ts";
import { callsInScript } from "./script_calls.ts";
import type { ToolSpec } from "./seams.ts";

export interface ToolUse extends FileUse {
  /** Shell scripts. */
  readonly commands: readonly string[];
  /** It searches the files under a path, or with no pattern lists them. */
  readonly search?: { readonly path: string; readonly pattern: string };
  /** Texts for a tool that we do not know, or for a running program. They may be commands. */
  readonly unclear: readonly string[];
  /** It runs a command that is put together at run time. */
  readonly hasHiddenCommand: boolean;
}

/** For each tool that runs commands, the argument that holds the command. */
export type CommandTools = Readonly<Record<string, string>>;

type Arguments = Readonly<Record<string, unknown>>;

const COMMAND_ARGUMENT = /^(shell_?|bash_?)?(command|cmd)(s|_?line|_?string)?$/i;
const SHELL_NAME = /bash|shell|terminal|exec|command|cmd|^(sh|run)$/i;
const PLAIN_SHELL_NAME = /^(bash|shell|exec|sh|run|terminal)$/i;
const SAYS_IT_RUNS = /\b(run|execut|launch)\w*\b[^.]{0,60}\b(commands?|programs?)\b/i;
const SAYS_SHELL = /\b(shell|bash|terminal|command[ -]line)\b/i;
/** Later sentences speak of other tools, as in "do not use the shell for this". */
const OWN_SENTENCE = /^[^]{0,300}?(?=[.!]\s|\n\n|$)/;

const NO_USE: ToolUse = { commands: [], read: [], changed: [], unclear: [], hasHiddenCommand: false };

/** `commandTools` has those that their definitions or a config show. Any other is told from its name. */
export function toolUse(call: ToolCall, commandTools: CommandTools = {}): ToolUse {
  const args = argumentsOf(call);
  const kind = toolKind(call.name);
  if (!args && kind === "script") return scriptUse(call);
  const named = Object.hasOwn(commandTools, call.name) ? commandTools[call.name] : undefined;
  if (kind === "changes" && !named) return { ...NO_USE, ...fileUse(call, args) };
  if (!args) return { ...NO_USE, [named || SHELL_NAME.test(call.name) ? "commands" : "unclear"]: [call.arguments] };
  const argument = named && named in args ? named : commandArgumentByName(call.name, args);
  if (argument !== undefined) return commandUse(scriptsIn(argument, args));
  if (kind === "reads") return { ...NO_USE, ...fileUse(call, args) };
  if (kind === "searches") return { ...NO_USE, search: searchIn(args) };
  return kind === "other" ? NO_USE : { ...NO_USE, unclear: Object.values(args).flatMap(asScript) };
}

/** For a reader: its files, commands or search, or else its arguments. */
export function subjectsOf(call: ToolCall, commandTools: CommandTools | undefined): string[] {
  const { commands, changed, read, search } = toolUse(call, commandTools);
  const known = [...changed, ...commands, ...read, ...search ? [`${search.pattern} in ${search.path}`.trim()] : []];
  if (known.length > 0) return known;
  const args = argumentsOf(call);
  return args && Object.keys(args).length === 0 ? [] : [call.arguments];
}

/** The tools among `specs` that run commands, by their names, descriptions and parameters. */
export function findCommandTools(specs: readonly ToolSpec[]): CommandTools {
  const found = specs.flatMap((spec) => {
    const argument = commandParameter(spec);
    return argument === undefined ? [] : [[spec.name, argument] as const];
  });
  // The surest come first.
  const isSure = ([, argument]: readonly [string, string]): number => Number(COMMAND_ARGUMENT.test(argument));
  return Object.fromEntries(found.sort((a, b) => isSure(b) - isSure(a)));
}

/** Empty for a tool that takes plain text. */
function commandParameter({ name, description, parameters }: ToolSpec): string | undefined {
  const kind = toolKind(name);
  if (kind && kind !== "runs" && kind !== "script") return undefined;
  const { properties, required } = shapeOf(parameters);
  if (Object.keys(properties).length === 0) return kind || /^(local_)?shell$/.test(name) ? "" : undefined;
  const texts = Object.keys(properties).filter((key) => takesText(properties[key]));
  const about = OWN_SENTENCE.exec(description.trim())?.[0] ?? "";
  const isShell = PLAIN_SHELL_NAME.test(name) || (SAYS_SHELL.test(about) && /\b(run|execut)(s|es?)?\b/i.test(about));
  const mayRun = isShell || SHELL_NAME.test(name) || SAYS_IT_RUNS.test(about);
  const saysItIsRun = (key: string): boolean => {
    const text = String((properties[key] as Arguments).description ?? "");
    return /\b(shell|bash|terminal) (command|script)\b|\bcommand (line )?to (run|execute)\b/i.test(text.slice(0, 80));
  };
  const byName = mayRun ? texts.find((key) => COMMAND_ARGUMENT.test(key)) : undefined;
  const first = isShell ? texts.find((key) => required.includes(key)) ?? texts[0] : undefined;
  return byName ?? texts.find(saysItIsRun) ?? first;
}

/** An editor's `command` is one of a few words, such as "view". */
function takesText(schema: unknown): boolean {
  return isMapping(schema) && !schema.enum && !["number", "integer", "boolean", "object"].includes(String(schema.type));
}

/** A tool such as execute_sql has a name like a shell's, and no command. */
function commandArgumentByName(name: string, args: Arguments): string | undefined {
  if (!SHELL_NAME.test(name)) return undefined;
  const keys = Object.keys(args).filter((key) => asScript(args[key]).length > 0);
  return keys.find((key) => COMMAND_ARGUMENT.test(key)) ?? (PLAIN_SHELL_NAME.test(name) ? keys[0] : undefined);
}

/** `commands` is a list of scripts. Some tools take a program, and its arguments apart. */
function scriptsIn(argument: string, args: Arguments): string[] {
  const value = args[argument];
  if (argument === "commands" && Array.isArray(value)) return value.flatMap(asScript);
  return asScript(typeof value === "string" && Array.isArray(args.args) ? [value, ...args.args] : value);
}

/** A text, or a list of words such as ["bash", "-lc", "ls"]. */
function asScript(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (!Array.isArray(value) || value.length === 0 || value.some((word) => typeof word !== "string")) return [];
  if (value.length === 3 && /sh$/.test(value[0]) && /^-\w*c$/.test(value[1])) return [value[2]];
  return [value.map(shellWord).join(" ")];
}

/** Codex changes files with a command of its own. */
function commandUse(commands: readonly string[]): ToolUse {
  const patches = commands.filter((command) => command.includes("apply_patch"));
  return { ...NO_USE, commands, changed: patches.flatMap(patchedPaths) };
}

function scriptUse(script: ToolCall): ToolUse {
  const calls = callsInScript(script.arguments);
  // What is no JavaScript is a shell's command.
  if (!calls) return commandUse([script.arguments]);
  const uses = calls.map(({ name, input, isComputed }): ToolUse => {
    const use = toolUse({ id: "", name, arguments: typeof input === "string" ? input : JSON.stringify(input ?? {}) });
    const mayRun = name === "" || name === "write_stdin" || toolKind(name) === "runs";
    const isSeen = name !== "" && use.commands.length + use.unclear.length > 0;
    return { ...use, hasHiddenCommand: isComputed && mayRun && !isSeen };
  });
  // A patch whose lines are computed may still name its files in plain text.
  const patched = calls.some(({ isComputed }) => isComputed) ? fileUse(script).changed : [];
  return {
    commands: uses.flatMap(({ commands }) => commands),
    read: uses.flatMap(({ read }) => read),
    changed: [...new Set([...uses.flatMap(({ changed }) => changed), ...patched])],
    unclear: uses.flatMap(({ unclear }) => unclear),
    hasHiddenCommand: uses.some(({ hasHiddenCommand }) => hasHiddenCommand),
  };
}

function searchIn(args: Arguments): { path: string; pattern: string } {
  return { path: String(args.path ?? args.dir_path ?? "."), pattern: String(args.pattern ?? args.query ?? "") };
}
