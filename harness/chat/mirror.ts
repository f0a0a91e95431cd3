/** The user's folder, and the copy of it that the model works in. Nothing reaches the folder but an approved change. */
import { join } from "node:path";
import type { FileData, Files } from "../sandbox/files.ts";
import { makeLinks } from "../sandbox/links.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import { lstatOf } from "../sandbox/scan.ts";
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
      !isProtected(path) && visibility.looksIgnored(path, isFolder);
    this.copy = new Workspace(join(scratch, "copy"), new Map(), skip);
    this.newFileMode = (Deno.statSync(scratch).mode ?? 0o755) & 0o666;
    this.real = new UserFolder(visibility, scratch);
    this.transactions = new Transactions(visibility.folder);
    this.#git = new GitView(visibility.folder, join(scratch, "git"));
  }

  static async open(folder: string, sandboxes: Sandboxes): Promise<Mirror> {
    return new Mirror(await Visibility.of(folder), sandboxes);
  }

  /** Brings what has changed in the folder into the copy. Returns those paths. */
  async pull(): Promise<string[]> {
    const changed = await this.real.refresh();
    await this.revert(changed);
    return changed;
  }

  /** Makes these paths in the copy what they are in the folder. */
  async revert(candidates: readonly string[]): Promise<void> {
    const { entries } = this.real;
    const paths = candidates.filter((path) => !sameFile(this.copy.entryAt(path), entries.get(path)));
    for (const path of paths.filter((path) => !entries.has(path))) this.copy.reset(path, undefined);
    for (const path of paths) {
      const file = entries.get(path);
      if (file) this.copy.reset(path, file);
      if (file?.link !== undefined) this.#linksToMake.set(path, file);
      else this.#linksToMake.delete(path);
    }
    if (!this.shell || this.#linksToMake.size === 0) return;
    const { shell, sandboxes } = this;
    const links: Files = new Map(this.#linksToMake);
    await makeLinks(links, { workspace: this.copy.folder(), shell, sandboxes, signal: sandboxes.options.signal });
    this.#linksToMake.clear();
  }

  async refreshMounts(): Promise<void> {
    const { folder, usesGit } = this.visibility;
    if (usesGit) await this.#git.refresh((path) => this.real.leftOut.has(path));
    const tops = new Set([...this.real.entries.keys()].map((path) => path.split("/")[0]));
    const dependencies = DEPENDENCIES.filter((name) => !tops.has(name) && lstatOf(join(folder, name))?.isDirectory)
      .map((name) => ({ source: join(folder, name), target: `${WORKDIR}/${name}` }));
    this.mounts.splice(0, Infinity, ...dependencies, ...this.#git.mounts);
  }

  close(): void {
    this.copy.remove();
    this.real.close();
    this.#git.remove();
  }
}
