import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { sizeOf } from "./contents.ts";
import type { FileData } from "./file_data.ts";
import { type Files, sameBytes, textOf } from "./files.ts";

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_PATCH = 4 * 1024 * 1024;
/** The search for the shortest diff takes time with the square of this. */
const MAX_EDITS = 1000;

/** A unified diff, for reading. Files that are binary, huge or almost wholly rewritten are only named. */
export function diffFiles(before: Files, after: Files): string {
  let patch = "";
  for (const path of [...new Set([...before.keys(), ...after.keys()])].sort()) {
    const old = before.get(path);
    const now = after.get(path);
    if (now && now.executable !== (old?.executable ?? false)) {
      patch += `${path} is ${now.executable ? "made" : "no longer"} executable\n`;
    }
    if (sameBytes(old, now)) continue;
    const from = old ? `a/${path}` : "/dev/null";
    const to = now ? `b/${path}` : "/dev/null";
    const readable = (file: FileData | undefined): boolean =>
      !file || (!file.tooLarge && sizeOf(file) <= MAX_FILE_BYTES && !file.bytes.includes(0));
    const text = (file: FileData | undefined): string =>
      !file ? "" : file.link === undefined ? textOf(file) : `A link to ${file.link}\n`;
    const options = { context: 3, maxEditLength: MAX_EDITS, headerOptions: FILE_HEADERS_ONLY };
    const shown = patch.length < MAX_PATCH && readable(old) && readable(now) &&
      createTwoFilesPatch(from, to, text(old), text(now), undefined, undefined, options);
    patch += shown || `Files ${from} and ${to} differ${now ? "" : ": it is removed"}\n`;
  }
  return patch;
}
