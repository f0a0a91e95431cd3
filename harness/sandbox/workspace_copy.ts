/** The two ways for the host to use a workspace while a sandboxed process stays running. Each keeps a copy of it. */
import { join } from "node:path";
import pLimit from "p-limit";
import { removeFolder } from "./files.ts";
import { CopyFailed, FolderPair } from "./folder_pair.ts";
import type { Sandboxes } from "./sandboxes.ts";
import type { Shell } from "./shell.ts";
import type { Workspace } from "./workspace.ts";

interface Means {
  /** Copies the files. */
  readonly shell: Shell;
  readonly sandboxes: Sandboxes;
}

abstract class WorkspaceCopy {
  readonly folder: string;
  protected readonly pair: FolderPair;

  constructor(readonly workspace: Workspace, readonly means: Means) {
    this.folder = join(means.sandboxes.options.scratch, crypto.randomUUID());
    this.pair = new FolderPair({ original: workspace.folder(), copy: this.folder }, means);
    Deno.mkdirSync(this.folder, { recursive: true });
  }

  /** No process may be left in it. */
  remove(): void {
    removeFolder(this.folder);
  }
}

/** The process runs in the copy, and the host keeps the workspace. This suits a server, whose calls alternate with our tools. */
export class WorkingCopy extends WorkspaceCopy {
  /** Gives the copy what has changed in the workspace. */
  send(): Promise<void> {
    return this.workspace.show(() => this.pair.updateCopy(this.means.sandboxes.options.signal));
  }

  /** Gives the workspace what has changed in the copy. What the process has undone by then is not seen. */
  receive(): Promise<void> {
    return this.workspace.lend(() => this.pair.updateOriginal(this.means.sandboxes.options.signal));
  }
}

/** The process runs in the workspace, and the host reads the copy. This suits an agent, whose files' times are evidence. */
export class Snapshot extends WorkspaceCopy {
  readonly #queue = pLimit(1);
  /** A rescan that has not begun. All who ask before it does can share it. */
  #waiting: Promise<void> | undefined;
  #command: AbortController | undefined;

  /** As `Workspace.running`. */
  running<T>(command: (folder: string) => Promise<T>): Promise<T> {
    return this.workspace.running(async (folder) => {
      this.#command = new AbortController();
      try {
        return await command(folder);
      } finally {
        this.#command.abort();
        // An older state must not be taken in after the last one.
        await this.#queue(() => {});
      }
    });
  }

  /** Takes in what the running command has changed so far. Whatever this misses, the scan at its end finds. */
  rescan(): Promise<void> {
    return this.#waiting ??= this.#queue(async () => {
      this.#waiting = undefined;
      const signal = this.#command?.signal;
      if (!signal || signal.aborted) return;
      try {
        await this.pair.updateCopy(signal);
        this.workspace.rescanCopy(this.folder);
      } catch (error) {
        if (!signal.aborted && !(error instanceof CopyFailed)) throw error;
      }
    });
  }
}
