/**
 * Writes a set of changes to the user's folder, all or none. Old contents are saved first, new ones are staged whole, and
 * only then is each renamed into place. A journal lets the next start finish undoing a set that a kill cut short.
 * Because of the rename, a file's other hard links keep its old content.
 */
import { join } from "node:path";
import { messageOf } from "../input/errors.ts";
import { digestOf } from "../sandbox/contents.ts";
import type { FileData } from "../sandbox/file_data.ts";
import { entriesOf, parentsOf, removeFolder, statOf } from "../sandbox/files.ts";
import { lstatOf, MAX_FILE_BYTES } from "../sandbox/scan.ts";
import { Refusal } from "../sandbox/workspace.ts";
import { lockFolder } from "../trajectory/line_file.ts";
import { isProtected, STATE_FOLDER } from "./visibility.ts";

/** A file's content, by its SHA-256, and its permission bits. */
export interface Version {
  readonly digest: string;
  readonly mode: number;
}

/** `null` is no file. */
export interface Replacement {
  readonly path: string;
  readonly before: Version | null;
  readonly after: Version | null;
  /** The modes of the folders above it that are not the usual ones, in case they have to be made. */
  readonly folders?: readonly (readonly [string, number])[];
}

export class Transactions {
  readonly #contents: string;
  readonly #pending: string;

  constructor(readonly folder: string) {
    this.#contents = join(folder, STATE_FOLDER, "contents");
    this.#pending = join(folder, STATE_FOLDER, "pending");
  }

  /** Throws `Refusal`, with nothing changed, if that cannot be done. `onReady` runs just before the first change. */
  apply(
    changes: readonly Replacement[],
    { contentOf, onReady }: { contentOf(change: Replacement): FileData; onReady?(): void },
  ): Promise<void> {
    return this.#locked(() => {
      try {
        this.#stage(changes, contentOf);
        writeWhole(join(this.#pending, "journal.json"), new TextEncoder().encode(JSON.stringify(changes)));
        // Last of all, so that the user has no time to edit in between.
        this.requirePossible(changes);
        onReady?.();
        this.#commit(changes);
      } catch (error) {
        this.#rollBack();
        throw error instanceof Refusal
          ? error
          : new Refusal(`it could not be written: ${messageOf(error).replace(/ \(os error.*/, "")}`);
      }
      removeFolder(this.#pending);
    });
  }

  /**
   * The changes that would take back `applied`, which is in order. A file that has changed since is `kept` as it is,
   * and then so is any file to which its content may have been moved.
   */
  reverse(applied: readonly Replacement[]): { changes: Replacement[]; kept: string[] } {
    const changes = new Map<string, Replacement>();
    const kept = new Set<string>();
    for (const { path, before, after, folders = [] } of applied.toReversed()) {
      if (kept.has(path)) continue;
      const found = this.#versionAt(path);
      const now = changes.has(path) ? changes.get(path)!.after : found;
      // A mode that the user has set since stays.
      const restored = before && now && now.mode !== after?.mode ? { ...before, mode: now.mode } : before;
      if (now?.digest === after?.digest) changes.set(path, { path, before: found, after: restored, folders });
      else if (now?.digest !== before?.digest) kept.add(path);
    }
    const unrestored = new Set(applied.flatMap(({ path, before }) => before && kept.has(path) ? [before.digest] : []));
    for (const { path, before, after } of changes.values()) {
      const mayHoldIt = before && unrestored.size > 0 && (!after || unrestored.has(before.digest));
      const isSame = before?.digest === after?.digest && before?.mode === after?.mode;
      if (mayHoldIt && !isSame) kept.add(path);
      if (mayHoldIt || isSame) changes.delete(path);
    }
    return { changes: [...changes.values()], kept: [...kept] };
  }

  /** The saved content that a change from `reverse` puts back. */
  readonly saved = ({ path, after }: Replacement): FileData => {
    const place = join(this.#contents, after!.digest.replace(/\W/g, ""));
    if (!statOf(place)) throw new Refusal(`the saved copy of ${path} is gone from ${STATE_FOLDER}/contents`);
    return { bytes: Deno.readFileSync(place), executable: false };
  };

  /** Takes back a set that a killed process left half done. Returns the paths that it restored. */
  recover(): Promise<string[]> {
    return this.#locked(() => this.#rollBack());
  }

  /** Throws `Refusal` unless each path holds its `before`, and may be written. */
  requirePossible(changes: readonly Replacement[]): void {
    const removed = new Set(changes.filter(({ after }) => !after).map(({ path }) => path));
    for (const { path, before, after } of changes) {
      if (isProtected(path) || /(^|\/)\.{0,2}(\/|$)/.test(path)) throw new Refusal(`${path} is off limits`);
      const inWay = parentsOf(path).find((parent) =>
        !removed.has(parent) && lstatOf(join(this.folder, parent))?.isDirectory === false
      );
      if (inWay) throw new Refusal(`${inWay} is not a folder`);
      const now = this.#versionAt(path);
      if (!before && now) throw new Refusal(`${path} exists, and is out of your reach`);
      if (now?.digest !== before?.digest || now?.mode !== before?.mode) {
        throw new Refusal(`the user has just changed ${path}. Read it again`);
      }
      const staysReadOnly = now && after && ((now.mode | after.mode) & 0o200) === 0;
      if (staysReadOnly && now.digest !== after.digest) throw new Refusal(`${path} is read-only`);
    }
  }

  async #locked<T>(work: () => T): Promise<T> {
    Deno.mkdirSync(this.#contents, { recursive: true, mode: 0o700 });
    const lock = await lockFolder(this.#contents);
    try {
      return work();
    } finally {
      lock.close();
    }
  }

  #stage(changes: readonly Replacement[], contentOf: (change: Replacement) => FileData): void {
    this.#rollBack();
    this.requirePossible(changes);
    Deno.mkdirSync(this.#pending, { mode: 0o700 });
    for (const [index, change] of changes.entries()) {
      const target = join(this.folder, change.path);
      if (change.before) this.#save(target);
      if (change.after) this.#stageFile(join(this.#pending, `${index}`), { change, file: contentOf(change) });
    }
  }

  #save(path: string): void {
    const bytes = Deno.readFileSync(path);
    const place = join(this.#contents, digestOf({ bytes, executable: false }));
    if (statOf(place)) return;
    const draft = join(this.#pending, "saving");
    writeWhole(draft, bytes);
    Deno.renameSync(draft, place);
  }

  #stageFile(place: string, { change, file }: { change: Replacement; file: FileData }): void {
    writeWhole(place, file.bytes);
    if (Deno.build.os === "windows") return;
    const old = change.before ? Deno.lstatSync(join(this.folder, change.path)) : undefined;
    const own = Deno.lstatSync(place);
    if (old && (old.uid !== own.uid || old.gid !== own.gid)) {
      try {
        Deno.chownSync(place, old.uid, old.gid);
      } catch (error) {
        // Only root can give a file away. It then belongs to the user, as after most editors.
        if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
      }
    }
    Deno.chmodSync(place, change.after!.mode);
  }

  /** Removals go last, but for those that make room: a file may give way to a folder of its name, or a folder to a file. */
  #commit(changes: readonly Replacement[]): void {
    const written = new Set(changes.filter(({ after }) => after).map(({ path }) => path));
    const folders = new Set([...written].flatMap(parentsOf));
    const removed = changes.filter(({ after }) => !after).map(({ path }) => path);
    const makesRoom = (path: string): boolean =>
      folders.has(path) || parentsOf(path).some((parent) => written.has(parent));
    for (const path of removed.filter(makesRoom)) this.#remove(path);
    for (const [index, { path, after, folders }] of changes.entries()) {
      if (!after) continue;
      const target = join(this.folder, path);
      const modes = new Map(folders);
      for (const parent of parentsOf(path)) {
        Deno.mkdirSync(join(this.folder, parent), { recursive: true, mode: modes.get(parent) ?? 0o777 });
      }
      // This fails unless the folder is empty.
      if (lstatOf(target)?.isDirectory) Deno.removeSync(target);
      Deno.renameSync(join(this.#pending, `${index}`), target);
    }
    for (const path of removed.filter((path) => !makesRoom(path))) this.#remove(path);
  }

  /** As with git, a folder goes with its last file. */
  #remove(path: string): void {
    Deno.removeSync(join(this.folder, path));
    for (const parent of parentsOf(path).reverse()) {
      if (entriesOf(join(this.folder, parent)).length > 0) return;
      Deno.removeSync(join(this.folder, parent));
    }
  }

  /** The journal stays until this is done, so a kill in here is recovered from in the same way. */
  #rollBack(): string[] {
    if (!statOf(this.#pending)) return [];
    const { changes } = this.reverse(this.#journal());
    this.requirePossible(changes);
    for (const [index, change] of changes.entries()) {
      if (change.after) this.#stageFile(join(this.#pending, `${index}`), { change, file: this.saved(change) });
    }
    this.#commit(changes);
    removeFolder(this.#pending);
    return changes.map(({ path }) => path);
  }

  /** A journal that is missing or cut short was written before any change. */
  #journal(): Replacement[] {
    try {
      return JSON.parse(Deno.readTextFileSync(join(this.#pending, "journal.json")));
    } catch (error) {
      if (error instanceof SyntaxError || error instanceof Deno.errors.NotFound) return [];
      throw error;
    }
  }

  /** What is neither a folder nor a file that we can read has a digest that matches nothing. */
  #versionAt(path: string): Version | null {
    const full = join(this.folder, path);
    const info = lstatOf(full);
    if (!info || info.isDirectory) return null;
    const isReadable = info.isFile && info.size <= MAX_FILE_BYTES;
    const digest = isReadable ? digestOf({ bytes: Deno.readFileSync(full), executable: false }) : "unknown";
    return { digest, mode: (info.mode ?? 0o644) & 0o7777 };
  }
}

/** On the disk before it returns, so that a power cut after a rename finds the content there. */
function writeWhole(path: string, bytes: Uint8Array): void {
  if (lstatOf(path)) Deno.removeSync(path);
  const file = Deno.openSync(path, { write: true, createNew: true, mode: 0o600 });
  try {
    for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
    file.syncSync();
  } finally {
    file.close();
  }
}
