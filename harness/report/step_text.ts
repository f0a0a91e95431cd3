/** What a step does, in words that do not depend on the agent's tools: two steps that do the same get the same text. */
import { posix } from "node:path";
import { argumentsOf, callAsText, type ToolCall } from "../agent/messages.ts";
import { shellFiles } from "../agent/shell_files.ts";
import { type CommandTools, toolUse } from "../agent/tool_uses.ts";
import { UsageError } from "../input/errors.ts";
import { textsIn } from "../input/mappings.ts";
import { sizeOf } from "../sandbox/contents.ts";
import { textOf } from "../sandbox/files.ts";
import { WORKDIR } from "../sandbox/system.ts";
import type { FileChange } from "../sandbox/workspace.ts";
import type { Step } from "../trajectory/steps.ts";
import { versionsIn } from "../trajectory/trace.ts";

const MAX_COMPARED_BYTES = 1024 * 1024;

interface Deed {
  readonly text: string;
  /** It only writes files, so what became of them says it better than the call does. */
  readonly isWrite?: boolean;
}

/** Call ids, the spacing of JSON and the words around a call differ in every run, so they do not count. */
export function stepText({ reply, changes }: Step, commandTools: CommandTools | undefined): string {
  if (!reply || reply.calls.length === 0) return reply?.content ?? "";
  const deeds = reply.calls.flatMap((call) => deedsIn(call, commandTools));
  const hasWritten = changes.length > 0 && deeds.some(({ isWrite }) => isWrite);
  const written = hasWritten ? changeTexts(changes) : undefined;
  if (!written) return deeds.map(({ text }) => text).join("\n");
  const others = deeds.filter(({ isWrite }) => !isWrite).map(({ text }) => text);
  return [...written, ...others].join("\n");
}

function deedsIn(call: ToolCall, commandTools: CommandTools | undefined): Deed[] {
  const { commands, read, changed, search, unclear, hasHiddenCommand } = toolUse(call, commandTools);
  const deeds: Deed[] = [
    ...read.map(readDeed),
    ...changed.map((path) => ({ text: `change ${relativePath(path)}: ${writtenText(call, path)}`, isWrite: true })),
    ...commands.flatMap(commandDeeds),
    ...search
      ? [{ text: `${search.pattern ? `search for ${search.pattern} in` : "list"} ${relativePath(search.path)}` }]
      : [],
  ];
  const isAllKnown = deeds.length > 0 && unclear.length === 0 && !hasHiddenCommand;
  return isAllKnown ? deeds : [{ text: callText(call) }];
}

function readDeed(path: string): Deed {
  return { text: `read ${relativePath(path)}` };
}

function commandDeeds(command: string): Deed[] {
  const { read, only } = shellFiles(command);
  return only === "reads" ? read.map(readDeed) : [{ text: `run ${command.trim()}`, isWrite: only === "writes" }];
}

function relativePath(path: string): string {
  return posix.relative(WORKDIR, posix.resolve(WORKDIR, path)) || ".";
}

/** For a write that changed nothing: the texts in its arguments, whatever their names. */
function writtenText(call: ToolCall, path: string): string {
  return textsIn(argumentsOf(call) ?? call.arguments).filter((text) => text !== path).sort().join("\n");
}

/** Nothing if a file is large, or is not stored: a user may delete `files/`, and old versions are kept only up to a limit. */
function changeTexts(changes: readonly FileChange[]): string[] | undefined {
  if (changes.flatMap(versionsIn).some((file) => sizeOf(file) > MAX_COMPARED_BYTES)) return undefined;
  try {
    return changes.map(changeText).sort();
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** The lines from the first that changed to the last. So one edit is the same in two files that differ elsewhere. */
function changeText({ path, before, after }: FileChange): string {
  if (!after) return `delete ${path}`;
  const was = before ? textOf(before).split("\n") : [];
  const now = textOf(after).split("\n");
  const shorter = Math.min(was.length, now.length);
  let start = 0;
  while (start < shorter && was[start] === now[start]) start++;
  let end = 0;
  while (start + end < shorter && was.at(-1 - end) === now.at(-1 - end)) end++;
  const changed = (lines: readonly string[]): string => lines.slice(start, lines.length - end).join("\n");
  return `change ${path}: ${changed(now)}${changed(was) && `\nin place of: ${changed(was)}`}`;
}

/** For a tool that we do not know. */
function callText(call: ToolCall): string {
  const args = argumentsOf(call);
  if (!args) return callAsText(call);
  // Code is easier to read without escapes.
  const shown = (value: unknown): string =>
    typeof value === "string" && value.includes("\n") ? value : JSON.stringify(value);
  // Another file is a larger difference than other lines, so the path comes first.
  const byPathFirst = (a: string, b: string): number => Number(/path/i.test(b)) - Number(/path/i.test(a));
  const names = Object.keys(args).sort().sort(byPathFirst);
  return `${call.name} ${names.map((name) => `${name}: ${shown(args[name])}`).join(", ")}`;
}
