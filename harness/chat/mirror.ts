/** The user's folder, and the copy of it that the model works in. Nothing reaches the folder but an approved change. */
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { diffFiles } from "../sandbox/diff.ts";
import { type Files, textOf } from "../sandbox/files.ts";
import { lstatOf, type Skip } from "../sandbox/scan.ts";
import type { Mount } from "../sandbox/shell.ts";
import { WORKDIR } from "../sandbox/system.ts";
import { type FileChange, Refusal, Workspace } from "../sandbox/workspace.ts";

export const STATE_FOLDER = ".harnesslab";
/** Too large to copy. Commands see them read-only. */
const DEPENDENCIES = ["node_modules", ".venv", "venv"];

/** Never shown to the model, and never written. */
export function isProtected(path: string): boolean {
  return path.split("/").some((name) =>
    /^(\.git|\.harnesslab|\.env(?!.*\.(example|sample|template)$)(\..*|rc)?)$/i.test(name)
  );
}

export class Mirror {
  readonly copy: Workspace;
  /** Files that the user has changed, and that the model has not read since. */
  readonly unread = new Set<string>();
  readonly #real: Workspace;
  readonly #rules = new Map<string, Ignore>();

  constructor(readonly folder: string, scratch: string) {
    const ignored: Skip = (path, isFolder) => this.isIgnored(isFolder ? `${path}/` : path);
    this.#real = new Workspace(folder, new Map(), (path, isFolder) => isProtected(path) || ignored(path, isFolder));
    this.#real.settle();
    this.copy = new Workspace(scratch, this.#real.files, ignored);
  }

  get mounts(): Mount[] {
    return DEPENDENCIES.filter((name) => lstatOf(join(this.folder, name))?.isDirectory)
      .map((name) => ({ source: join(this.folder, name), target: `${WORKDIR}/${name}` }));
  }

  /** Whether a .gitignore above `path` covers it, or it is a dependency. */
  isIgnored(path: string): boolean {
    const parts = path.replace(/\/$/, "").split("/");
    if (parts.some((name) => DEPENDENCIES.includes(name))) return true;
    let ignored = false;
    for (let depth = 0; depth < parts.length; depth++) {
      const above = parts.slice(0, depth).join("/");
      const verdict = this.#rulesIn(above).test(path.slice(depth > 0 ? above.length + 1 : 0));
      ignored = verdict.ignored || (ignored && !verdict.unignored);
    }
    return ignored;
  }

  /** Brings what the user changed into the copy. Returns those paths. */
  pull(): string[] {
    this.#rules.clear();
    this.#real.rescan();
    const changes = this.#real.takeChanges();
    put(changes, this.copy);
    for (const { path, before } of changes) if (before) this.unread.add(path);
    return changes.map(({ path }) => path);
  }

  /** Why these changes cannot go into the folder, if they cannot. With `whole`, they replace files and do not edit them. */
  obstacle(changes: readonly FileChange[], { whole }: { whole: boolean }): string | undefined {
    const edited = this.pull();
    for (const { path } of changes) {
      if (isProtected(path)) return `${path} is off limits`;
      if (edited.includes(path) || (whole && this.unread.has(path))) {
        return `the user has just changed ${path}. Read it again`;
      }
      try {
        this.#real.checkWay(path);
      } catch (error) {
        if (error instanceof Refusal) return error.message;
        throw error;
      }
      if (!this.#real.files.has(path) && lstatOf(join(this.folder, path))) {
        return `${path} exists, and is out of your reach`;
      }
    }
    return undefined;
  }

  diff(changes: readonly FileChange[]): string {
    const only = (files: Files): Files =>
      new Map(changes.flatMap(({ path }) => files.has(path) ? [[path, files.get(path)!]] : []));
    return diffFiles(only(this.#real.files), only(this.copy.files));
  }

  apply(changes: readonly FileChange[]): void {
    put(changes, this.#real);
  }

  /** Makes these paths in the copy what they are in the folder. */
  revert(changes: readonly FileChange[]): void {
    put(changes.map(({ path }) => ({ path, after: this.#real.files.get(path) })), this.copy);
  }

  #rulesIn(folder: string): Ignore {
    if (!this.#rules.has(folder)) {
      const path = join(this.folder, folder, ".gitignore");
      const text = lstatOf(path)?.isFile ? textOf({ bytes: Deno.readFileSync(path), executable: false }) : "";
      this.#rules.set(folder, ignore({ allowRelativePaths: true }).add(text));
    }
    return this.#rules.get(folder)!;
  }
}

/** Removals go first, since a file may give way to a folder of the same name. */
function put(changes: readonly Pick<FileChange, "path" | "after">[], workspace: Workspace): void {
  for (const { path, after } of changes) if (!after && workspace.files.has(path)) workspace.delete(path);
  for (const { path, after } of changes) if (after) workspace.write(path, after.bytes, after.executable);
  workspace.takeChanges();
}
