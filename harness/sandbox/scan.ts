/**
 * Reading a folder that sandboxed code has written. Nothing in it is trusted: no link is followed, and no pipe opened.
 * That holds only while no sandbox can change the folder, since each path is looked at first and used afterwards.
 */
import { dirname, join } from "node:path";
import type { ContentStore } from "./contents.ts";
import type { FileData } from "./file_data.ts";
import {
  entriesOf,
  type Files,
  MAX_BYTES,
  MAX_DEPTH,
  MAX_FILES,
  reclaiming,
  sameBytes,
  unlessMissing,
} from "./files.ts";
import { isRegular, linkTo } from "./links.ts";

export const MAX_FILE_BYTES = 64 * 1024 * 1024;
/** Twice what a task may start with. */
const MAX_ENTRIES = 2 * MAX_FILES;
const MAX_TOTAL_BYTES = 2 * MAX_BYTES;
const MAX_PATH = 1000;
/** What tools leave behind by themselves. It is no change of the agent's, and is never graded. */
const LITTER = new Set([".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"]);

export function isCache(path: string): boolean {
  return path.split("/").some((name) => name !== ".git" && LITTER.has(name));
}

/** What is known of a path without reading it. */
export interface Entry {
  readonly kind: "file" | "link" | "folder";
  readonly size: number;
  readonly mode: number;
  /** Changes when it is written or replaced. */
  readonly written: string;
  readonly writtenAt: number;
  /** When anything about it last changed, its mode and times included. Deno 1 does not say. */
  readonly changedAt: number | undefined;
  readonly hardLinks: number | null;
  /** For a folder: the names in it. */
  readonly names?: string;
  readonly isSkipped?: boolean;
}

export interface Listing {
  /** "" is the folder itself. */
  readonly entries: ReadonlyMap<string, Entry>;
  /** Why some entries are missing, if any are. */
  readonly overLimit: string | undefined;
}

export type Skip = (path: string, isFolder: boolean) => boolean;

export function entryOf(info: Deno.FileInfo | undefined): Entry | undefined {
  if (!info || !(info.isFile || info.isSymlink || info.isDirectory)) return undefined;
  return {
    kind: info.isFile ? "file" : info.isSymlink ? "link" : "folder",
    size: info.size,
    mode: (info.mode ?? 0o644) & 0o7777,
    written: `${info.ino} ${info.size} ${info.mtime?.getTime()}`,
    writtenAt: info.mtime?.getTime() ?? 0,
    changedAt: info.ctime?.getTime(),
    hardLinks: info.nlink,
  };
}

/** Everything under `root`, as far as the limits allow. With `skip`, litter is listed too, and it and what `skip` names are marked. */
export function listFolder(root: string, skip?: Skip): Listing {
  const entries = new Map<string, Entry>();
  let overLimit: string | undefined;
  let counted = 0;
  let skipped = 0;
  let bytes = 0;
  const fits = (path: string, { entry, depth }: { entry: Entry; depth: number }): boolean => {
    const isTooDeep = depth > MAX_DEPTH || path.length > MAX_PATH;
    if (entry.isSkipped) return !isTooDeep && ++skipped <= MAX_ENTRIES;
    if (entry.kind === "file" && entry.size <= MAX_FILE_BYTES) bytes += entry.size;
    if (++counted > MAX_ENTRIES) overLimit ??= `more than ${MAX_ENTRIES} files and folders`;
    else if (bytes > MAX_TOTAL_BYTES) overLimit ??= "more than 1 GiB of files";
    else if (isTooDeep) overLimit ??= `a path that is over ${MAX_DEPTH} folders deep or ${MAX_PATH} characters long`;
    else return true;
    return false;
  };
  const walk = (parent: string, { own, depth }: { own: Entry; depth: number }): void => {
    const folder = join(root, parent);
    const names = reclaiming(folder, () => entriesOf(folder)).map(({ name }) => name);
    entries.set(parent, { ...own, names: names.join("/") });
    for (const name of names) {
      if ((LITTER.has(name) && !skip) || counted > MAX_ENTRIES) continue;
      const path = parent ? `${parent}/${name}` : name;
      const found = entryOf(reclaiming(folder, () => lstatOf(join(folder, name))));
      if (!found) continue;
      const isSkipped = own.isSkipped || LITTER.has(name) || skip?.(path, found.kind === "folder");
      const entry = isSkipped ? { ...found, isSkipped } : found;
      if (!fits(path, { entry, depth })) continue;
      if (entry.kind === "folder") walk(path, { own: entry, depth: depth + 1 });
      else entries.set(path, entry);
    }
  };
  walk("", { own: entryOf(Deno.statSync(root))!, depth: 0 });
  return { entries, overLimit };
}

/** What is at `path` under `root`. Nothing if a link or a file is on the way. */
export function lookUp(root: string, path: string): Entry | undefined {
  const parts = path.split("/");
  let entry: Entry | undefined;
  for (let depth = 1; depth <= parts.length; depth++) {
    if (depth > 1 && entry?.kind !== "folder") return undefined;
    const full = join(root, ...parts.slice(0, depth));
    entry = entryOf(reclaiming(dirname(full), () => lstatOf(full)));
  }
  return entry;
}

/** Whether a path that was listed as `before` at the time `listedAt` is sure to hold the same now. */
export function isUnchanged(
  now: Entry,
  { before, listedAt }: { before: Entry | undefined; listedAt: number },
): boolean {
  // Change times are coarse, so they say nothing of a file that had only just changed.
  const wasSettled = before?.changedAt !== undefined && before.changedAt < listedAt - 2000;
  return wasSettled && before.written === now.written && before.changedAt === now.changedAt;
}

/** The file or link at `path`. It is `known` itself, if that is the same. */
export function readEntry(
  path: string,
  { entry, known, store }: { entry: Entry; known: FileData | undefined; store: ContentStore },
): FileData {
  if (entry.kind === "link") return linkTo(Deno.readLinkSync(path));
  const executable = (entry.mode & 0o100) !== 0;
  if (entry.size > MAX_FILE_BYTES) {
    // What a copy of the file has too.
    const standIn = `${entry.size} ${Math.floor(entry.writtenAt / 1000)}`;
    return { bytes: new TextEncoder().encode(standIn), executable, tooLarge: true };
  }
  const bytes = Deno.readFileSync(path);
  const isSame = known && isRegular(known) && known.executable === executable &&
    sameBytes(known, { bytes, executable });
  return isSame ? known : store.add(bytes, { executable });
}

/** The regular files under `root` that are `wanted`. */
export function readFiles(root: string, wanted: (path: string) => boolean): Files {
  const files = new Map<string, FileData>();
  for (const [path, { kind, size }] of listFolder(root).entries) {
    if (kind !== "file" || size > MAX_FILE_BYTES || !wanted(path)) continue;
    const full = join(root, path);
    files.set(path, { bytes: reclaiming(full, () => Deno.readFileSync(full)), executable: false });
  }
  return files;
}

/** What is at `path` itself, or nothing. A name that is not UTF-8 cannot be asked for, and so is nothing too. */
export function lstatOf(path: string): Deno.FileInfo | undefined {
  return unlessMissing(() => Deno.lstatSync(path));
}
