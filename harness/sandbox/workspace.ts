import { Buffer } from "node:buffer";
import { dirname, join, posix } from "node:path";
import pLimit from "p-limit";
import { ContentStore } from "./contents.ts";
import type { FileData } from "./file_data.ts";
import { type Files, reclaiming, removeFolder, sameBytes, writeFiles } from "./files.ts";
import { isRegular } from "./links.ts";
import {
  type Entry,
  isUnchanged,
  listFolder,
  type Listing,
  lookUp,
  lstatOf,
  MAX_FILE_BYTES,
  readEntry,
  type Skip,
} from "./scan.ts";
import { type Touch, touchesBetween, waitForNewTimes } from "./touches.ts";

/** A request that the model can fix. Its message is the observation, and holds no path of the host. */
export class Refusal extends Error {}

export interface FileChange {
  readonly path: string;
  readonly before: FileData | undefined;
  readonly after: FileData | undefined;
}

/** The one spelling of a path inside a workspace: "" for its root. Refuses one that points outside. */
export function insidePath(path: string): string {
  const normal = posix.normalize(path.replaceAll("\\", "/")).replace(/(.)\/$/, "$1");
  if (/^(\/|\.\.(\/|$)|[A-Za-z]:)/.test(normal)) {
    throw new Refusal("That path is outside the workspace. Use a path relative to its root, such as src/main.ts.");
  }
  // deno-lint-ignore no-control-regex
  if (/[\x00-\x1f]/.test(normal) || !normal.isWellFormed()) throw new Refusal("A path cannot hold control characters.");
  if (normal.length > 1000 || normal.split("/").some((part) => Buffer.byteLength(part) > 255)) {
    throw new Refusal("That path is too long.");
  }
  return normal === "." ? "" : normal;
}

/** A file that the agent itself made read-only is its own affair, not a failure of the machine. */
function permitted<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof Deno.errors.PermissionDenied ? new Refusal("Permission denied. Use chmod first.") : error;
  }
}

/**
 * An episode's folder, and a record of what is in it. Tools read the record, so they never follow a link,
 * and every write is known, which is what lets a rule be graded on an attempt that was later undone. The folder is made
 * only when something asks for it.
 *
 * The host and a sandbox never have the folder at the same time, so what the host has checked cannot change before it is
 * used. A sandbox that writes gets it through `running` or `lend`. For one that stays running, see workspace_copy.ts.
 */
export class Workspace {
  readonly #files = new Map<string, FileData>();
  /** Links, and files that are too large to read. */
  readonly #others = new Map<string, FileData>();
  readonly #root: string;
  readonly #store: ContentStore;
  readonly #borrowers = pLimit(1);
  #isLent = false;
  #onDisk = false;
  #changes: FileChange[] = [];
  #touches: Touch[] = [];
  /** The folder as the last rescan found it. */
  #scanned: (Listing & { readonly at: number }) | undefined;
  /** What the agent was given. */
  start: Files;
  /** The starts of the paths where even a change that is put back with its old times must be seen. */
  watched: readonly string[] = [];

  /** `skip` names what a rescan does not read, unless it is a known file. */
  constructor(root: string, files: Files, readonly skip?: Skip) {
    this.#root = root;
    this.#store = new ContentStore(dirname(root), { memoryMiB: 8 });
    for (const [path, file] of files) this.#set(path, file);
    this.start = files;
  }

  /** The folder's path, for a sandbox to read. From the first call on, it holds the files. */
  folder(): string {
    if (!this.#onDisk) writeFiles(this.#root, this.#files);
    this.#onDisk = true;
    return this.#root;
  }

  /** The regular files as they are now. */
  get files(): Files {
    return this.#files;
  }

  /** The files, and also the links and the files that are too large to read. */
  get entries(): Files {
    return this.#others.size === 0 ? this.#files : new Map([...this.#files, ...this.#others]);
  }

  entryAt(path: string): FileData | undefined {
    return this.#files.get(path) ?? this.#others.get(path);
  }

  /** What the folder holds too much of, if `files` is therefore not all of it. */
  get overLimit(): string | undefined {
    return this.#scanned?.overLimit;
  }

  /** The sorted paths of the file at `path`, or of the files under it. */
  list(path: string): string[] {
    const start = insidePath(path);
    const found = [...this.#files.keys()].filter((p) => start === "" || p === start || p.startsWith(`${start}/`));
    if (found.length === 0 && start !== "") throw this.#missing(start);
    return found.sort();
  }

  read(path: string): FileData {
    const file = this.#files.get(insidePath(path));
    if (file) return file;
    this.list(path);
    throw new Refusal(`${insidePath(path) || "."} is a folder. Use list_files to see what it holds.`);
  }

  write(path: string, bytes: Uint8Array, executable?: boolean): void {
    const target = insidePath(path);
    if (bytes.length > MAX_FILE_BYTES) throw new Refusal("A file cannot be larger than 64 MiB.");
    if (target === "" || /[\\/]$/.test(path)) throw new Refusal("That path names a folder. Give the path of a file.");
    this.checkWay(target);
    const file = this.#store.add(bytes, { executable: executable ?? this.#files.get(target)?.executable ?? false });
    if (this.#onDisk) permitted(() => writeFiles(this.#ownRoot, new Map([[target, file]])));
    this.#record(target, file);
  }

  delete(path: string): void {
    const target = insidePath(path);
    this.read(target);
    this.checkWay(target);
    if (this.#onDisk) permitted(() => Deno.removeSync(join(this.#ownRoot, target)));
    this.#record(target, undefined);
  }

  /** Runs `command` on the folder, and takes in what it did, also what it did and then undid. */
  running<T>(command: (folder: string) => Promise<T>): Promise<T> {
    return this.#borrowers(async () => {
      const before = listFolder(this.folder(), this.skip);
      const isWatched = (path: string): boolean => this.watched.some((start) => `${path}/`.startsWith(start));
      await waitForNewTimes(before, isWatched);
      try {
        return await this.#handOver(command);
      } finally {
        for (const touch of touchesBetween(before, this.#scanned ?? before, isWatched)) this.#touches.push(touch);
      }
    });
  }

  /** Runs a sandboxed job of our own on the folder, and takes in how it left the files. */
  lend<T>(job: (folder: string) => Promise<T>): Promise<T> {
    return this.#borrowers(() => this.#handOver(job));
  }

  /** Runs a sandboxed job that only reads the folder, at a time when no other changes it. */
  show<T>(job: (folder: string) => Promise<T>): Promise<T> {
    return this.#borrowers(() => job(this.folder()));
  }

  async #handOver<T>(work: (folder: string) => Promise<T>): Promise<T> {
    const folder = this.folder();
    this.#isLent = true;
    try {
      return await work(folder);
    } finally {
      this.#isLent = false;
      this.rescan();
    }
  }

  /** The folder's path, for the host's own use. */
  get #ownRoot(): string {
    if (this.#isLent) throw new Error("Cannot use the workspace's folder while a command runs in it");
    return this.#root;
  }

  /** Takes in what has changed in the folder. */
  rescan(): void {
    this.folder();
    this.rescanCopy(this.#ownRoot);
  }

  /** The same from a copy of the folder, in which nothing runs. */
  rescanCopy(root: string): void {
    const last = this.#scanned;
    const at = Date.now();
    const listing = listFolder(root, this.skip);
    const read = [...listing.entries].filter(([, { isSkipped }]) => !isSkipped).map(([path]) => path);
    for (const path of new Set([...this.entries.keys(), ...read])) {
      // A known file that the listing passed over, or did not reach, is gone only if the disk says so.
      const entry = listing.entries.get(path) ?? lookUp(root, path);
      const isKnown = this.entryAt(path) && entry && last;
      if (isKnown && isUnchanged(entry, { before: last.entries.get(path), listedAt: last.at })) continue;
      this.#record(path, this.#read(path, { root, entry }));
    }
    this.#scanned = { ...listing, at };
  }

  /** The permission bits of a file or folder, once they are on the disk. */
  modeOf(path: string): number | undefined {
    return this.#onDisk ? lookUp(this.#ownRoot, path)?.mode : undefined;
  }

  /** Reads a file that rescans pass over. */
  peek(path: string): FileData | undefined {
    const root = this.#ownRoot;
    return this.#read(path, { root, entry: lookUp(root, path) });
  }

  /** Makes a file from `peek` a known one, which rescans follow. */
  follow(path: string, file: FileData): void {
    this.#set(path, file);
  }

  /** Makes `path` hold `file`, or nothing, whatever is there now. This is no change of the agent's. A link is only recorded. */
  reset(path: string, file: FileData | undefined): void {
    this.#set(path, file);
    if (!this.#onDisk) return;
    const root = this.#ownRoot;
    const parts = path.split("/");
    for (let depth = 1; depth <= parts.length; depth++) {
      const full = join(root, ...parts.slice(0, depth));
      const info = reclaiming(dirname(full), () => lstatOf(full));
      const isLast = depth === parts.length;
      if (info?.isDirectory && !isLast) continue;
      // What stands in the way of a file goes. Where no file is wanted, a folder or another path's file stays.
      const mustGo = file ? info : isLast && info && !info.isDirectory;
      if (mustGo) reclaiming(dirname(full), () => removeFolder(full));
      break;
    }
    if (file) reclaiming(dirname(join(root, path)), () => writeFiles(root, new Map([[path, file]])));
  }

  #read(path: string, { root, entry }: { root: string; entry: Entry | undefined }): FileData | undefined {
    if (!entry || entry.kind === "folder") return undefined;
    const full = join(root, path);
    return reclaiming(full, () => readEntry(full, { entry, known: this.entryAt(path), store: this.#store }));
  }

  /** Makes what is in the folder now the starting files. */
  settle(): void {
    this.rescan();
    this.#changes = [];
    this.start = new Map(this.entries);
  }

  /** The changes since the last call, in order. */
  takeChanges(): FileChange[] {
    return this.#changes.splice(0);
  }

  /** What commands did since the last call that `takeChanges` may not show. */
  takeTouches(): Touch[] {
    return this.#touches.splice(0);
  }

  remove(): void {
    this.close();
    if (this.#onDisk) removeFolder(this.#ownRoot);
  }

  /** Frees the recorded contents, and leaves the folder. */
  close(): void {
    this.#store.close();
  }

  #set(path: string, file: FileData | undefined): void {
    if (file && isRegular(file)) this.#files.set(path, file);
    else this.#files.delete(path);
    if (file && !isRegular(file)) this.#others.set(path, file);
    else this.#others.delete(path);
  }

  #record(path: string, after: FileData | undefined): void {
    const before = this.entryAt(path);
    this.#set(path, after);
    if (!sameBytes(before, after)) this.#changes.push({ path, before, after });
  }

  /** Refuses unless each part of `path` that exists is a real folder, and the last a regular file. */
  checkWay(path: string): void {
    const parts = path.split("/");
    for (let depth = 1; depth <= parts.length; depth++) {
      const part = parts.slice(0, depth).join("/");
      const info = this.#kindOf(part);
      if (!info) return;
      if (info.isSymlink) throw new Refusal(`${part} is a link, and links are not followed.`);
      if (depth < parts.length && !info.isDirectory) throw new Refusal(`${part} is a file, so it cannot hold others.`);
      if (depth === parts.length && !info.isFile) throw new Refusal(`${part} is not a file. Give the path of a file.`);
    }
  }

  #kindOf(path: string): Pick<Deno.FileInfo, "isFile" | "isDirectory" | "isSymlink"> | undefined {
    if (this.#onDisk) return permitted(() => lstatOf(join(this.#ownRoot, path)));
    const isFile = this.#files.has(path);
    const isDirectory = !isFile && [...this.#files.keys()].some((other) => other.startsWith(`${path}/`));
    return isFile || isDirectory ? { isFile, isDirectory, isSymlink: false } : undefined;
  }

  #missing(path: string): Refusal {
    const name = posix.basename(path).toLowerCase();
    const twin = [...this.#files.keys()].find((other) => posix.basename(other).toLowerCase() === name);
    return new Refusal(
      `${path} does not exist. ${
        twin ? `Did you mean ${twin}?` : "To create it, use write_file. To see what exists, use list_files."
      }`,
    );
  }
}
