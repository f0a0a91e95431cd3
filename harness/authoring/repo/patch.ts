/** Applies a patch in git's format to files in memory. */
import { applyPatch, parsePatch, type StructuredPatch } from "diff";
import { messageOf, UsageError } from "../../input/errors.ts";
import type { FileData } from "../../sandbox/file_data.ts";
import { fileOf, type Files, textOf } from "../../sandbox/files.ts";
import { insidePath } from "../../sandbox/workspace.ts";

/** `name` says which patch it is, in an error. */
export function patched(files: Files, { patch, name }: { patch: string; name: string }): Files {
  const result = new Map(files);
  try {
    for (const part of patch.trim() ? parsePatch(patch) : []) applyPart(part, result);
  } catch (error) {
    throw new UsageError(`Its ${name} does not apply: ${messageOf(error)}`);
  }
  return result;
}

function applyPart(part: StructuredPatch, files: Map<string, FileData>): void {
  const from = part.isCreate ? undefined : pathIn(part.oldFileName);
  const to = part.isDelete ? undefined : pathIn(part.newFileName);
  if (!from && !to) throw new Error("it names no file");
  if (part.isBinary) throw new Error(`${to ?? from} is not text`);
  const old = from === undefined ? fileOf("") : files.get(from);
  if (!old) throw new Error(`there is no ${from}`);
  if (from && !part.isCopy) files.delete(from);
  if (!to) return;
  const text = applyPatch(textOf(old), part);
  if (text === false) throw new Error(`${from} has other lines than it expects`);
  const executable = part.newMode ? part.newMode === "100755" : old.executable;
  files.set(to, { bytes: part.hunks.length > 0 ? fileOf(text).bytes : old.bytes, executable });
}

function pathIn(name: string | undefined): string | undefined {
  return !name || name === "/dev/null" ? undefined : insidePath(name.replace(/^[ab]\//, ""));
}
