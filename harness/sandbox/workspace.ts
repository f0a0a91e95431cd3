import { Buffer } from "node:buffer";
import { join, posix } from "node:path";
import { type FileData, type Files, isExecutable, reclaiming, removeFolder, sameBytes, writeFiles } from "./files.ts";
import { lstatOf, MAX_FILE_BYTES, scanFolder, type Skip } from "./scan.ts";

/** A request that the model can mend. Its message is the observation, and holds no path of the host. */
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
 * An episode's folder, and a mirror of its regular files in memory. Tools read the mirror, so they never follow a link,
 * and every write is known, which is what lets a rule be graded on an attempt that was later undone. The folder is made
 * only when something asks for it.
 */
export class Workspace {
  readonly #files: Map<string, FileData>;
  readonly #root: string;
  #onDisk = false;
  #changes: FileChange[] = [];
  /** The files that the agent was given. */
  start: Files;

  /** `skip` names what a rescan passes over. */
  constructor(root: string, files: Files, readonly skip?: Skip) {
    this.#root = root;
    this.#files = new Map(files);
    this.start = files;
  }

  /** The folder's path. From the first call on, it holds the files. */
  folder(): string {
    if (!this.#onDisk) writeFiles(this.#root, this.#files);
    this.#onDisk = true;
    return this.#root;
  }

  /** The files as they are now. */
  get files(): Files {
    return this.#files;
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
    const file = { bytes, executable: executable ?? this.#files.get(target)?.executable ?? false };
    if (this.#onDisk) permitted(() => writeFiles(this.#root, new Map([[target, file]])));
    this.#record(target, file);
  }

  delete(path: string): void {
    const target = insidePath(path);
    this.read(target);
    this.checkWay(target);
    if (this.#onDisk) permitted(() => Deno.removeSync(join(this.#root, target)));
    this.#record(target, undefined);
  }

  /** Takes in what a command did to the folder. */
  rescan(): void {
    const found = scanFolder(this.folder(), { known: this.#files, skip: this.skip });
    for (const path of new Set([...this.#files.keys(), ...found.keys()])) {
      this.#record(path, found.get(path) ?? this.#reread(path));
    }
  }

  /** A known file that the scan passed over, or did not reach within its limits, is gone only if the disk says so. */
  #reread(path: string): FileData | undefined {
    try {
      this.checkWay(path);
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
    const full = join(this.#root, path);
    const info = lstatOf(full);
    if (!info || info.size > MAX_FILE_BYTES) return info && this.#files.get(path);
    return { bytes: reclaiming(full, () => Deno.readFileSync(full)), executable: isExecutable(info) };
  }

  /** Makes what is in the folder now the starting files. */
  settle(): void {
    this.rescan();
    this.#changes = [];
    this.start = new Map(this.#files);
  }

  /** The changes since the last call, in order. */
  takeChanges(): FileChange[] {
    return this.#changes.splice(0);
  }

  remove(): void {
    if (this.#onDisk) removeFolder(this.#root);
  }

  #record(path: string, after: FileData | undefined): void {
    const before = this.#files.get(path);
    if (after) this.#files.set(path, after);
    else this.#files.delete(path);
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
    if (this.#onDisk) return permitted(() => lstatOf(join(this.#root, path)));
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
