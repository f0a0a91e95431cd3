/**
 * The tools of the agents that we know, and the files that a call of one reads or changes.
 * It imports no package, so that a hook inside another agent can use it.
 */
import { argumentsOf, type ToolCall } from "./messages.ts";

export type ToolKind = "runs" | "reads" | "changes" | "searches" | "script" | "other";

export interface FileUse {
  readonly read: readonly string[];
  readonly changed: readonly string[];
}

/** The tools of our loop, Claude Code, Codex, pi, opencode, Gemini CLI, Qwen Code and OpenHands, in lower case. */
const KNOWN_TOOLS: Readonly<Record<ToolKind, string>> = {
  runs: "run_command bash shell shell_command exec_command local_shell_call shell_call run_shell_command execute_bash",
  reads: "read read_file readfile view view_file notebookread",
  changes: "write write_file edit edit_file multiedit notebookedit replace apply_patch patch",
  searches: "grep grep_search search_file_content search_files ls list list_files list_directory",
  // Codex's tool for JavaScript that calls its other tools. For other agents the name is a shell's.
  script: "exec",
  other: "glob find run_tests task agent spawn_agent todowrite todo_write update_plan " +
    "websearch web_search webfetch web_fetch",
};

const KINDS = new Map(
  Object.entries(KNOWN_TOOLS).flatMap(([kind, names]) => names.split(" ").map((name) => [name, kind as ToolKind])),
);

const PATH_ARGUMENTS = ["path", "file_path", "filePath", "absolute_path", "notebook_path"];
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
/** A patch's line in a script's string. It ends with a line break, which may be escaped, or with an item of a list. */
const PATCHED_FILE_IN_SCRIPT =
  /(?<=^|\\n|["'`])\*\*\* (?:(?:Add|Update|Delete) File|Move to): ((?:[^\\\n"'`]|\\\\)+)(?=$|\\n|["'`]\s*,)/gm;

export function toolKind(name: string): ToolKind | undefined {
  return KINDS.get(name.toLowerCase());
}

/** It has no parser. So of a command or a script, it sees only the files that a patch in it names. */
export function fileUse(call: ToolCall, args: Record<string, unknown> | undefined = argumentsOf(call)): FileUse {
  const kind = toolKind(call.name);
  const paths = PATH_ARGUMENTS.map((name) => args?.[name]).filter((path) => typeof path === "string").slice(0, 1);
  if (kind === "reads") return { read: paths, changed: [] };
  if (kind === "changes" && paths.length > 0) return { read: [], changed: paths };
  const texts = args ? Object.values(args).flat().filter((value) => typeof value === "string") : [call.arguments];
  if (kind === "changes") return { read: [], changed: texts.flatMap(patchedPaths) };
  const isPatch = (kind === "runs" || kind === "script") && call.arguments.includes("apply_patch");
  if (!isPatch) return { read: [], changed: [] };
  const isScript = kind === "script" && !args;
  return { read: [], changed: texts.flatMap(isScript ? patchedPathsInScript : patchedPaths) };
}

/** For a patch in Codex's format. */
export function patchedPaths(patch: string): string[] {
  return [...patch.matchAll(PATCHED_FILE)].map(([, path]) => path!.trim());
}

/** It leaves out a path that the script puts together at run time. */
function patchedPathsInScript(code: string): string[] {
  const paths = [...code.matchAll(PATCHED_FILE_IN_SCRIPT)].map(([, path]) => path!.trim().replaceAll("\\\\", "\\"));
  return paths.filter((path) => !path.includes("${"));
}
