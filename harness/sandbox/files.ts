/** Folders as values. */
import { Buffer } from "node:buffer";
import { dirname, join, sep } from "node:path";
import { UsageError } from "../input/errors.ts";
import { hashAll } from "../math/hash.ts";
import { globMatcher } from "../text/globs.ts";
import { digestOf, LOADED, sizeOf, StoredFile } from "./contents.ts";
import type { FileData } from "./file_data.ts";

/** A folder's files, by their paths inside it, with "/" between the parts. */
export type Files = ReadonlyMap<string, FileData>;

export const MAX_FILES = 50_000;
export const MAX_BYTES = 512 * 1024 * 1024;
export const MAX_DEPTH = 64;

export function fileOf(text: string): FileData {
  return { bytes: new TextEncoder().encode(text), executable: false };
}

export function filesOf(texts: Readonly<Record<string, string>>): Files {
  return new Map(Object.entries(texts).map(([path, text]) => [path, fileOf(text)]));
}

/** A file's text, without a byte order mark. Bytes that are not UTF-8 become U+FFFD. */
export function textOf(file: FileData): string {
  return new TextDecoder().decode(file.bytes);
}

/** A missing file has no text. */
export function textAt(files: Files, path: string): string {
  return files.has(path) ? textOf(files.get(path)!) : "";
}

export function sameBytes(a: FileData | undefined, b: FileData | undefined): boolean {
  if (a === b) return true;
  if (!a || !b || a.link !== b.link || a.tooLarge !== b.tooLarge || sizeOf(a) !== sizeOf(b)) return false;
  const isStored = a instanceof StoredFile || b instanceof StoredFile;
  return isStored ? digestOf(a) === digestOf(b) : Buffer.compare(a.bytes, b.bytes) === 0;
}

/** The same bytes, and the same mode. */
export function isSameFile(a: FileData | undefined, b: FileData | undefined): boolean {
  return sameBytes(a, b) && a?.executable === b?.executable;
}

/** The files under `folder`, by their paths inside it. */
export function under(files: Files, folder: string): Files {
  const prefix = `${folder}/`;
  return new Map([...files].filter(([path]) => path.startsWith(prefix)).map(([p, f]) => [p.slice(prefix.length), f]));
}

/** `files` moved into `folder`. */
export function into(files: Files, folder: string): Files {
  return new Map([...files].map(([path, file]) => [`${folder}/${path}`, file]));
}

/** The folders above `path`, outermost first. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** `top` laid over `base`. Where one has a file and the other a folder, `top` wins too. */
export function overlay(base: Files, top: Files): Files {
  const folders = new Set([...top.keys()].flatMap(parentsOf));
  return new Map([
    ...[...base].filter(([path]) => !folders.has(path) && !parentsOf(path).some((p) => top.has(p))),
    ...top,
  ]);
}

export function hashFiles(files: Files): string {
  function* parts(): Generator<string | Uint8Array> {
    for (const path of [...files.keys()].sort()) yield* [path, files.get(path)!.bytes];
  }
  return hashAll(parts());
}

const matchers = new Map<string, (path: string) => boolean>();

export function matchesGlob(path: string, globs: readonly string[]): boolean {
  return globs.some((glob) => {
    if (!matchers.has(glob)) matchers.set(glob, globMatcher(glob));
    return matchers.get(glob)!(path);
  });
}

export function firstPathMatching(files: Files, globs: readonly string[]): string | undefined {
  return [...files.keys()].find((path) => matchesGlob(path, globs));
}

export function entriesOf(folder: string): Deno.DirEntry[] {
  return [...Deno.readDirSync(folder)].sort((a, b) => a.name < b.name ? -1 : 1);
}

function isExecutable(info: Deno.FileInfo): boolean {
  return ((info.mode ?? 0) & 0o100) !== 0;
}

/** What is at `path`, following links, or nothing. */
export function statOf(path: string): Deno.FileInfo | undefined {
  return unlessMissing(() => Deno.statSync(path));
}

export function isLink(path: string): boolean {
  return unlessMissing(() => Deno.lstatSync(path))?.isSymlink ?? false;
}

export function unlessMissing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || (error as { code?: string }).code === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Whether `path` is new, or an empty folder. */
export function isFree(path: string): boolean {
  const info = statOf(path);
  return !info || (info.isDirectory && entriesOf(path).length === 0);
}

export function requireFree(folder: string): void {
  if (!isFree(folder)) throw new UsageError(`${folder} already exists and is not an empty folder. Name another`);
}

/** Reads a folder of the user's. A link inside it counts as a copy of its target; one that leaves it is refused. */
export function readFolder(folder: string): Files {
  const root = Deno.realPathSync(folder);
  const files = new Map<string, FileData>();
  let entries = 0;
  let bytes = 0;
  const refuse = (path: string, why: string): UsageError => new UsageError(`${join(folder, path)}: ${why}`);
  const walk = (parents: string[]): void => {
    for (const entry of entriesOf(join(root, ...parents))) {
      if (entry.name === ".git") continue;
      const path = [...parents, entry.name].join("/");
      const full = join(root, path);
      if (entry.isSymlink && !leadsInside(full, root)) {
        throw refuse(path, "is a link that leaves the task or leads nowhere. Put a copy in its place");
      }
      if (parents.length >= MAX_DEPTH) {
        throw refuse(parents[0]!, `is nested over ${MAX_DEPTH} deep. Is a link circular?`);
      }
      const info = Deno.statSync(full);
      bytes += info.size;
      if (++entries > MAX_FILES || bytes > MAX_BYTES) {
        throw refuse(path, `takes the task past ${MAX_FILES} files or 512 MiB. Leave dependencies and builds out`);
      }
      if (info.isDirectory) walk([...parents, entry.name]);
      else if (info.isFile) files.set(path, LOADED.add(Deno.readFileSync(full), { executable: isExecutable(info) }));
      else throw refuse(path, "is neither a file nor a folder. Remove it");
    }
  };
  walk([]);
  return files;
}

function leadsInside(link: string, root: string): boolean {
  try {
    return Deno.realPathSync(link).startsWith(root + sep);
  } catch {
    return false;
  }
}

function isExecutableAt(path: string): boolean {
  const info = statOf(path);
  return !!info && isExecutable(info);
}

/** Writes the regular files. `makeLinks` makes the links. */
export function writeFiles(folder: string, files: Files): void {
  const made = new Set([folder]);
  Deno.mkdirSync(folder, { recursive: true });
  for (const [path, { bytes, executable, link, tooLarge }] of files) {
    if (link !== undefined || tooLarge) continue;
    const full = join(folder, path);
    if (!made.has(dirname(full))) Deno.mkdirSync(dirname(full), { recursive: true });
    made.add(dirname(full));
    Deno.writeFileSync(full, bytes, executable && !isExecutableAt(full) ? { mode: 0o755 } : {});
  }
}

/** Runs `action`, and if sandboxed code has taken our access to `path` away, takes it back first. */
export function reclaiming<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    // chmod follows a link.
    if (isLink(path)) throw error;
    Deno.chmodSync(path, 0o700);
    return action();
  }
}

/** Removes a folder, even one with read-only folders inside, as Go's module cache has. */
export function removeFolder(folder: string): void {
  const open = (path: string): void => {
    Deno.chmodSync(path, 0o700);
    for (const entry of Deno.readDirSync(path)) if (entry.isDirectory) open(join(path, entry.name));
  };
  try {
    Deno.removeSync(folder, { recursive: true });
  } catch (error) {
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    // It may be a link, which chmod would follow.
    if (!Deno.lstatSync(folder).isDirectory) throw error;
    open(folder);
    Deno.removeSync(folder, { recursive: true });
  }
}
