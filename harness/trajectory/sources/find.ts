/** The files under some paths that may be logs, in the order in which to read them. */
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { messageOf, UsageError } from "../../input/errors.ts";
import { total } from "../../math/totals.ts";
import { entriesOf, statOf } from "../../sandbox/files.ts";
import { CONTENT_FOLDER } from "../trace.ts";
import { piecesOf, readablePiecesOf } from "./bytes.ts";
import { exportsAmong } from "./exports.ts";
import { LOG_FORMATS } from "./mod.ts";

export interface LogFile {
  readonly path: string;
  readonly bytes: number;
  /** `value` is one JSON value on many lines, and `lines` a value on each line. */
  readonly kind: "lines" | "value" | "sqlite";
  /** The first time in it, as it is written. */
  readonly started: string;
  /** By which other logs name it, and that of the one that it was forked from. */
  readonly id?: string;
  readonly parent?: string | undefined;
  /** Files that hold more of its conversation. */
  readonly parts: LogFile[];
}

export interface FoundFiles {
  readonly files: readonly LogFile[];
  /** The number of ATIF files that are left out, since they were made from one of `files`. */
  readonly exports: number;
  /** Those that are no plain files, or do not start as JSON. */
  readonly unrelated: readonly string[];
  /** What could not be read, and why. */
  readonly problems: readonly string[];
}

const HEAD_BYTES = 32 * 1024;
const NO_LOGS = [".git", "node_modules"];
const COMPRESSED_ENDING = /\.(gz|zstd?)$/;

/**
 * A call that is in several files counts in the first one. So an original comes before its forks, which start later, and
 * a whole conversation before the shorter copies of it.
 */
export function findLogFiles(paths: readonly string[]): FoundFiles {
  const files: LogFile[] = [];
  const unrelated: string[] = [];
  const problems: string[] = [];
  const visited = new Set<string>();
  const visit = (path: string, info: Deno.FileInfo): void => {
    // A link can lead in a circle, and two paths can name one folder.
    const identity = info.ino ? `${info.dev} ${info.ino}` : Deno.realPathSync(path);
    if (visited.has(identity)) return;
    visited.add(identity);
    if (info.isDirectory) {
      const names = entriesOf(path).map(({ name }) => name);
      // A log among the workspace files of our results is a task's data, or has the calls of a trace again.
      const skipped = names.includes("experiment.json") ? [...NO_LOGS, CONTENT_FOLDER] : NO_LOGS;
      for (const name of names) if (!skipped.includes(name)) tryVisit(join(path, name));
      return;
    }
    if (info.isFile && info.size === 0) return;
    // Opening a FIFO would wait for ever.
    const head = info.isFile ? headOf(path) : undefined;
    const kind = head === undefined ? undefined : kindOf(head, path);
    if (head?.includes("{\0") && kind !== "sqlite" && /^[^\0]{0,2}\0?[{\r\n ]/.test(head)) {
      problems.push(`${path}: is not UTF-8 text. Save it as UTF-8`);
    } else if (kind) {
      const names = Object.values(LOG_FORMATS).map((format) => format.identify?.(head!, path)).find(Boolean);
      // A copy, so that its texts do not keep `head` in memory.
      files.push(structuredClone({ path, bytes: info.size, kind, started: firstTimeIn(head!), ...names, parts: [] }));
    } else unrelated.push(path);
  };
  const tryVisit = (path: string): void => {
    try {
      visit(path, Deno.statSync(path));
    } catch (error) {
      problems.push(`${path}: cannot be read: ${messageOf(error)}`);
    }
  };
  for (const path of paths) {
    if (!statOf(path)) throw new UsageError(`${path}: no such file or folder. Check the path`);
    tryVisit(path);
  }
  const exports = exportsAmong(files);
  const originals = files.filter((file) => !exports.has(file));
  return { files: inOrder(withParts(originals)), exports: exports.size, unrelated, problems };
}

function inOrder(files: LogFile[]): LogFile[] {
  const lengths = new Map<string, number>();
  // Unpacking is slow, so it is only for files that start at the same time.
  const lengthOf = ({ path, bytes, started }: LogFile): number => {
    if (!started || !COMPRESSED_ENDING.test(path)) return bytes;
    if (!lengths.has(path)) lengths.set(path, total(Array.from(readablePiecesOf(path), ({ length }) => length))!);
    return lengths.get(path)!;
  };
  const byText = (a: string, b: string): number => a < b ? -1 : Number(a > b);
  return files.sort((a, b) => byText(a.started, b.started) || lengthOf(b) - lengthOf(a) || byText(a.path, b.path));
}

/** A part whose owner is not among the files stays a log of its own. */
function withParts(files: readonly LogFile[]): LogFile[] {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const ownerOf = ({ path }: LogFile): LogFile | undefined => {
    const [ending = ""] = COMPRESSED_ENDING.exec(path) ?? [];
    const plain = path.replace(COMPRESSED_ENDING, "");
    const owner = Object.values(LOG_FORMATS).map((format) => format.ownerOf?.(plain)).find(Boolean);
    return owner ? [ending, "", ".gz", ".zst"].map((end) => byPath.get(owner + end)).find(Boolean) : undefined;
  };
  const parts = files.filter(ownerOf).sort((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));
  for (const part of parts) ownerOf(part)!.parts.push(part);
  return files.filter((file) => !ownerOf(file));
}

function headOf(path: string): string {
  let head = Buffer.alloc(0);
  for (const piece of piecesOf(path, HEAD_BYTES)) {
    head = Buffer.concat([head, piece.subarray(0, HEAD_BYTES - head.length)]);
    if (head.length >= HEAD_BYTES) break;
  }
  return new TextDecoder().decode(head);
}

function kindOf(head: string, path: string): LogFile["kind"] | undefined {
  if (head.startsWith("SQLite format 3\0")) return "sqlite";
  // A tar archive has the lines of all its files.
  if (head.slice(0, 512).includes("\0ustar")) return undefined;
  if (/^\s*\{\s*\n/.test(head)) return "value";
  return /^\s*\{/m.test(head) || path.endsWith(".jsonl") ? "lines" : undefined;
}

function firstTimeIn(head: string): string {
  return /"(?:timestamp|created|startTime)":\s*"?([1-9][\w:.+-]*)/.exec(head)?.[1] ?? "";
}
