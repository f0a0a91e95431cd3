/** The user's folder, and the copy of it that the model works in. Nothing reaches the folder but an approved change. */
import { join, posix } from "node:path";
import type { FileData } from "../sandbox/file_data.ts";
import { type Files, parentsOf, sameBytes } from "../sandbox/files.ts";
import { isRegular, makeLinks } from "../sandbox/links.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import { lstatOf } from "../sandbox/scan.ts";
import { fromCurrentFolder } from "../sandbox/secret_covers.ts";
import type { Mount, Shell } from "../sandbox/shell.ts";
import { WORKDIR } from "../sandbox/system.ts";
import { Workspace } from "../sandbox/workspace.ts";
import { GitView } from "./git_view.ts";
import { Transactions } from "./transaction.ts";
import { sameFile, UserFolder } from "./user_folder.ts";
import { DEPENDENCIES, isProtected, Visibility } from "./visibility.ts";

export class Mirror {
  readonly copy: Workspace;
  readonly real: UserFolder;
  readonly transactions: Transactions;
  /** What commands see besides the copy. `refreshMounts` changes this list in place. */
  readonly mounts: Mount[] = [];
  /** Where commands run. Without it, nothing can use the copy's links, and they are not made. */
  shell: Shell | undefined;
  /** As the user's umask has it. */
  readonly newFileMode: number;
  readonly #git: GitView;
  readonly #linksToMake = new Map<string, FileData>();

  private constructor(readonly visibility: Visibility, readonly sandboxes: Sandboxes) {
    const { scratch } = sandboxes.options;
    const skip = (path: string, isFolder: boolean): boolean =>
      !(isFolder ? isProtected(path) : visibility.isOffLimits(path)) && visibility.looksIgnored(path, isFolder);
    this.copy = new Workspace(join(scratch, "copy"), new Map(), skip);
    this.newFileMode = (Deno.statSync(scratch).mode ?? 0o755) & 0o666;
    this.real = new UserFolder(visibility, scratch);
    this.transactions = new Transactions(visibility.folder);
    this.#git = new GitView(visibility, join(scratch, "git"));
  }

  static async open(folder: string, sandboxes: Sandboxes): Promise<Mirror> {
    const allowed = fromCurrentFolder(sandboxes.options.allowedSecrets ?? []);
    return new Mirror(await Visibility.of(folder, allowed), sandboxes);
  }

  /** Brings what has changed in the folder into the copy. Returns those paths. */
  async pull(): Promise<string[]> {
    const changed = await this.real.refresh((path, file) => sameBytes(this.copy.entryAt(path), file));
    await this.revert(changed);
    return changed;
  }

  differs(path: string): boolean {
    const file = this.real.entries.get(path);
    if (!sameFile(this.copy.entryAt(path), file)) return true;
    return !!this.shell && !!file && isRegular(file) && this.copy.modeOf(path) !== this.real.modeOf(path);
  }

  /** Makes these paths in the copy what they are in the folder. */
  async revert(candidates: readonly string[]): Promise<void> {
    const { entries } = this.real;
    const paths = candidates.filter((path) => this.differs(path));
    for (const path of paths.filter((path) => !entries.has(path))) this.copy.reset(path, undefined);
    for (const path of paths) {
      const file = entries.get(path);
      if (file) this.copy.reset(path, file);
      if (file?.link !== undefined) this.#linksToMake.set(path, file);
      else this.#linksToMake.delete(path);
    }
    if (this.shell) this.#copyModes(paths.filter((path) => entries.has(path)));
    if (!this.shell || this.#linksToMake.size === 0) return;
    const { shell, sandboxes } = this;
    const links: Files = new Map(this.#linksToMake);
    await makeLinks(links, { workspace: this.copy.folder(), shell, sandboxes, signal: sandboxes.options.signal });
    this.#linksToMake.clear();
  }

  /** So that a private file or folder is still private after a command has moved it. */
  #copyModes(paths: readonly string[]): void {
    const root = this.copy.folder();
    if (Deno.build.os === "windows") return;
    for (const path of paths.filter((path) => isRegular(this.real.entries.get(path)!))) {
      Deno.chmodSync(join(root, path), this.real.modeOf(path)!);
    }
    for (const folder of new Set(paths.flatMap(parentsOf))) {
      const mode = lstatOf(join(this.visibility.folder, folder))?.mode;
      if (mode && lstatOf(join(root, folder))?.isDirectory) Deno.chmodSync(join(root, folder), (mode & 0o777) | 0o700);
    }
  }

  async refreshMounts(): Promise<void> {
    const { folder, usesGit } = this.visibility;
    if (usesGit) await this.#git.refresh((path) => this.real.leftOut.has(path));
    const paths = [...this.real.entries.keys()];
    const visible = new Set([...paths, ...paths.flatMap(parentsOf)]);
    const packages = paths.filter((path) => /\/(package\.json|pyproject\.toml)$/.test(path)).map((path) =>
      posix.dirname(path)
    );
    const dependencies = [...new Set([".", ...packages])]
      .flatMap((parent) => DEPENDENCIES.map((name) => posix.join(parent, posix.basename(name))))
      .filter((path) => !visible.has(path) && lstatOf(join(folder, path))?.isDirectory)
      .map((path) => ({ source: join(folder, path), target: `${WORKDIR}/${path}` }));
    this.mounts.splice(0, Infinity, ...dependencies, ...this.#git.mounts);
    this.sandboxes.covers.forget();
  }

  close(): void {
    this.copy.remove();
    this.real.close();
    this.#git.remove();
  }
}
