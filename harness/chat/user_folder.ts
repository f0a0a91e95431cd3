/** The visible files of the user's folder, as last read. This only reads: it never changes a file or its mode. */
import { join, posix } from "node:path";
import { ContentStore } from "../sandbox/contents.ts";
import type { FileData } from "../sandbox/file_data.ts";
import { type Files, MAX_BYTES, MAX_DEPTH, MAX_FILES, sameBytes } from "../sandbox/files.ts";
import { type Entry, entryOf, isUnchanged, lstatOf, MAX_FILE_BYTES, readEntry } from "../sandbox/scan.ts";
import { holdsSecret } from "../sandbox/secret_files.ts";
import type { Visibility } from "./visibility.ts";

export function sameFile(a: FileData | undefined, b: FileData | undefined): boolean {
  return sameBytes(a, b) && (a?.link !== undefined || a?.executable === b?.executable);
}

/** The reason, among those of `leftOut`. */
export const SECRET = "secret";

export class UserFolder {
  /** Links included. */
  entries: Files = new Map();
  /** Why each visible file that is not among the entries was left out. */
  leftOut: ReadonlyMap<string, string> = new Map();
  /** Ignored files that the agent wrote. They are followed like the others. */
  readonly followed = new Set<string>();
  /** Files that only a change of the agent's to a .gitignore made visible. */
  readonly withheld = new Set<string>();
  readonly #store: ContentStore;
  #listed = new Map<string, Entry>();
  #listedAt = 0;

  constructor(readonly visibility: Visibility, scratch: string) {
    this.#store = new ContentStore(scratch, { memoryMiB: 32 });
  }

  /** Reads what has changed. Returns those paths. `modelHas` tells a file that the model wrote, and so is no secret to it. */
  async refresh(modelHas: (path: string, file: FileData) => boolean): Promise<string[]> {
    const paths = new Set([...await this.visibility.paths(), ...this.followed]);
    for (const path of this.withheld) paths.delete(path);
    const listedAt = Date.now();
    const listed = new Map<string, Entry>();
    const entries = new Map<string, FileData>();
    const leftOut = new Map<string, string>();
    const isRealFolder = folderTest(this.visibility.folder);
    let bytes = 0;
    for (const path of paths) {
      const full = join(this.visibility.folder, path);
      try {
        const entry = isRealFolder(posix.dirname(path)) ? entryOf(lstatOf(full)) : undefined;
        if (!entry || entry.kind === "folder") continue;
        const isOffLimits = this.visibility.isOffLimits(path);
        const why = isOffLimits ? SECRET : limitPassed(path, { size: entry.size, count: entries.size, bytes });
        if (why) {
          leftOut.set(path, why);
          continue;
        }
        const known = this.entries.get(path);
        const isSame = known && isUnchanged(entry, { before: this.#listed.get(path), listedAt: this.#listedAt });
        const file = isSame ? known : readEntry(full, { entry, known, store: this.#store });
        const isNewContent = file !== known && entry.kind === "file";
        if (isNewContent && holdsSecret(path, file) && !this.visibility.isAllowed(path) && !modelHas(path, file)) {
          leftOut.set(path, SECRET);
          continue;
        }
        entries.set(path, file);
        listed.set(path, entry);
        bytes += entry.size;
      } catch (error) {
        if (error instanceof Deno.errors.PermissionDenied) leftOut.set(path, "not readable");
        // An editor can remove its file between two of our calls.
        else if (!(error instanceof Deno.errors.NotFound)) throw error;
      }
    }
    const all = new Set([...this.entries.keys(), ...entries.keys()]);
    const changed = [...all].filter((path) =>
      !sameFile(this.entries.get(path), entries.get(path)) || this.modeOf(path) !== listed.get(path)?.mode
    );
    this.entries = entries;
    this.leftOut = leftOut;
    this.#listed = listed;
    this.#listedAt = listedAt;
    return changed;
  }

  /** All its permission bits. */
  modeOf(path: string): number | undefined {
    return this.#listed.get(path)?.mode;
  }

  close(): void {
    this.#store.close();
  }
}

function limitPassed(
  path: string,
  { size, count, bytes }: { size: number; count: number; bytes: number },
): string | undefined {
  if (size > MAX_FILE_BYTES) return "over 64 MiB";
  if (count >= MAX_FILES || bytes + size > MAX_BYTES) return `past ${MAX_FILES} files or 512 MiB`;
  return path.split("/").length > MAX_DEPTH || path.length > 1000 ? "nested too deep" : undefined;
}

/** Git lists a tracked file even when a link has taken the place of its folder. */
function folderTest(root: string): (path: string) => boolean {
  const known = new Map([[".", true]]);
  const isRealFolder = (path: string): boolean => {
    if (!known.has(path)) {
      known.set(path, isRealFolder(posix.dirname(path)) && !!lstatOf(join(root, path))?.isDirectory);
    }
    return known.get(path)!;
  };
  return isRealFolder;
}
