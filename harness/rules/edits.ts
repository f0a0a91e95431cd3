/** The text that a tool call takes out of a file and puts into it, for any agent's tools. */
import { fileUse, toolKind } from "../agent/known_tools.ts";
import { argumentsOf, type ToolCall } from "../agent/messages.ts";
import { callsInScript } from "../agent/script_calls.ts";
import { mappingsIn } from "../input/mappings.ts";

export interface Edit {
  readonly path: string;
  /** Missing if the whole file is written. */
  readonly before: string | undefined;
  readonly after: string;
}

const OLD_TEXT = /^old_?(string|text|str)$/i;
const NEW_TEXT = /^(new_?(string|text|str)|content|file_text)$/i;
const PATCH_SECTION = /^\*\*\* (?:Add|Update) File: (.+)\n((?:(?!\*\*\* (?:Add|Update|Delete) File).*\n?)*)/gm;

export function editsIn(call: ToolCall): Edit[] {
  const args = argumentsOf(call);
  if (call.arguments.includes("*** Begin Patch")) {
    const inScript = !args && toolKind(call.name) === "script" && callsInScript(call.arguments);
    const values = inScript ? inScript.map(({ input }) => input) : Object.values(args ?? [call.arguments]).flat();
    const edits = values.filter((value) => typeof value === "string").flatMap(editsInPatch);
    if (!args || toolKind(call.name) === "changes" || call.arguments.includes("apply_patch")) return edits;
  }
  const [path] = fileUse(call).changed;
  if (!args || path === undefined) return [];
  return [args, ...mappingsIn(args.edits)].flatMap((part) => {
    const textAt = (name: RegExp): string | undefined =>
      Object.entries(part).flatMap(([key, value]) => name.test(key) && typeof value === "string" ? value : [])[0];
    const after = textAt(NEW_TEXT);
    return after === undefined ? [] : [{ path, before: textAt(OLD_TEXT), after }];
  });
}

/** For a patch in Codex's format. */
function editsInPatch(patch: string): Edit[] {
  return [...patch.matchAll(PATCH_SECTION)].map(([, path, body]) => {
    const linesAfter = (mark: string): string =>
      body!.split("\n").filter((line) => line.startsWith(mark)).map((line) => line.slice(1)).join("\n");
    return { path: path!.trim(), before: linesAfter("-"), after: linesAfter("+") };
  });
}
