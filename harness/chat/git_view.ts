/**
 * A read-only .git for the sandbox. It is built anew from the repository's refs, index and latest commits. So it has none of
 * its settings, where credentials are kept, no hooks, no stashes, and no content of a secret or protected file.
 */
import { join } from "node:path";
import { filesOf, removeFolder, statOf, writeFiles } from "../sandbox/files.ts";
import type { Mount } from "../sandbox/shell.ts";
import { WORKDIR } from "../sandbox/system.ts";
import { gitOutput, namesIn } from "./git.ts";
import { secretBlobs } from "./secret_blobs.ts";
import type { Visibility } from "./visibility.ts";

const COPIED_SETTINGS = ["core.autocrlf", "core.eol", "core.filemode", "core.ignorecase", "core.symlinks"];
/** Of the current branch, and as many again of all branches. */
const MAX_COMMITS = 500;

interface Staged {
  /** As `update-index --index-info` takes it. */
  readonly line: string;
  readonly id: string;
  readonly path: string;
  /** A submodule, or a file outside a sparse checkout, which git may have to download. */
  readonly isElsewhere: boolean;
  readonly isAbsent: boolean;
}

export class GitView {
  /** Empty unless the folder is the root of a repository. Above that lie files that are not the model's to see. */
  mounts: readonly Mount[] = [];
  #builtFrom = "";
  readonly #packed = new Set<string>();
  /** The blobs that were found to be secret. */
  readonly #secrets = new Set<string>();
  readonly folder: string;

  constructor(readonly visibility: Visibility, readonly scratch: string) {
    this.folder = visibility.folder;
  }

  /** `isLeftOut` tells the tracked files that the copy lacks, which must not look deleted. */
  async refresh(isLeftOut: (path: string) => boolean): Promise<void> {
    if ((await this.#ask(["rev-parse", "--show-prefix"])) !== "") return;
    const format = "--format=%(objectname) %(refname) %(*objectname)";
    const refs = linesOf(await this.#ask(["for-each-ref", format, "refs/heads", "refs/tags", "refs/remotes"]));
    const branch = await this.#ask(["symbolic-ref", "HEAD"]);
    const head = await this.#ask(["rev-parse", "--verify", "HEAD"]);
    const index = await this.#index(isLeftOut);
    const state = JSON.stringify([refs, branch, head, index]);
    if (state === this.#builtFrom) return;
    this.#builtFrom = state;

    const parents = await this.#latestCommits(head);
    const kept = refs.map((ref) => ref.split(" ")).filter(([id, , tagged]) => parents.has(tagged || id!));
    const oldest = [...parents].filter(([, ids]) => ids.length === 0 || ids.some((id) => !parents.has(id)));
    const hash = await this.#ask(["rev-parse", "--show-object-format"]);
    writeFiles(
      this.scratch,
      filesOf({
        "config": `[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = ${hash}\n`,
        "HEAD": branch ? `ref: ${branch}\n` : `${head}\n`,
        "packed-refs": kept.map(([id, name]) => `${id} ${name}\n`).join(""),
        "shallow": oldest.map(([id]) => `${id}\n`).join(""),
        "refs/.keep": "",
        "objects/pack/.keep": "",
      }),
    );
    for (const name of COPIED_SETTINGS) {
      const value = await this.#ask(["config", name]);
      if (value) await this.#build(["config", name, value]);
    }
    await this.#copyObjects([...parents.keys(), ...kept.map(([id]) => id!)], index);
    await this.#build(["read-tree", "--empty"]);
    await this.#build(["update-index", "-z", "--index-info"], index.map(({ line }) => `${line}\0`).join(""));
    const absent = index.filter(({ isAbsent }) => isAbsent).map(({ path }) => `${path}\0`);
    await this.#build(["update-index", "-z", "--skip-worktree", "--stdin"], absent.join(""));
    this.mounts = [{ source: this.scratch, target: `${WORKDIR}/.git` }];
  }

  remove(): void {
    if (statOf(this.scratch)) removeFolder(this.scratch);
  }

  /** Each item is a status letter, "mode id stage", a tab, and the path. S is a file outside a sparse checkout. */
  async #index(isLeftOut: (path: string) => boolean): Promise<Staged[]> {
    return namesIn(await gitOutput(this.folder, ["ls-files", "--stage", "-t", "-z"])).map((item) => {
      const [status, mode, id] = item.split(" ");
      const path = item.slice(item.indexOf("\t") + 1);
      const isAbsent = status === "S" || this.visibility.isOffLimits(path) || isLeftOut(path);
      return {
        line: item.slice("H ".length),
        id: id!,
        path,
        isElsewhere: mode === "160000" || status === "S",
        isAbsent,
      };
    });
  }

  /** The parents of each. */
  async #latestCommits(head: string | undefined): Promise<Map<string, string[]>> {
    const list = ["rev-list", "--parents", `--max-count=${MAX_COMMITS}`];
    const own = head ? await this.#ask([...list, head]) : "";
    const others = await this.#ask([...list, "--branches", "--tags", "--remotes"]);
    const rows = [...linesOf(own), ...linesOf(others)].map((line) => line.split(" "));
    return new Map(rows.map(([id, ...parents]) => [id!, parents]));
  }

  /** A replace ref puts a note in the place of each secret file, so that `git log -p` goes on past it. */
  async #copyObjects(starts: readonly string[], index: readonly Staged[]): Promise<void> {
    const list = ["rev-list", "--objects", "--no-walk", "--missing=allow-any", "--stdin"];
    const listed = starts.length > 0 ? linesOf(await this.#ask(list, `${starts.join("\n")}\n`)) : [];
    const committed = listed.map((line) => ({ id: line.split(" ")[0]!, path: line.slice(line.indexOf(" ") + 1) }));
    const objects = [...committed, ...index.filter(({ isElsewhere }) => !isElsewhere)];
    const secrets = this.#secrets;
    const unseen = objects.filter(({ id }) => !secrets.has(id) && !this.#packed.has(id));
    for (const id of await secretBlobs(unseen, this.visibility)) secrets.add(id);
    const missing = new Set(objects.map(({ id }) => id).filter((id) => !secrets.has(id) && !this.#packed.has(id)));
    const pack = [
      "pack-objects",
      "--quiet",
      "--window=0",
      "--missing=allow-any",
      join(this.scratch, "objects/pack/pack"),
    ];
    if (missing.size > 0) await this.#ask(pack, `${[...missing].join("\n")}\n`);
    for (const id of missing) this.#packed.add(id);
    if (secrets.size === 0) return;
    const note = await this.#build(["hash-object", "-w", "--stdin"], "[A protected file. Its content is not shown.]\n");
    writeFiles(this.scratch, filesOf(Object.fromEntries([...secrets].map((id) => [`refs/replace/${id}`, note!]))));
  }

  async #ask(args: readonly string[], input?: string): Promise<string | undefined> {
    return (await gitOutput(this.folder, args, input))?.trim();
  }

  #build(args: readonly string[], input?: string): Promise<string | undefined> {
    return gitOutput(this.scratch, ["--git-dir=.", "--work-tree=.", ...args], input);
  }
}

function linesOf(output: string | undefined): string[] {
  return output ? output.split("\n") : [];
}
