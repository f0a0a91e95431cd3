/**
 * A read-only .git for the sandbox. It is built anew from the repository's refs and index, so it has none of its settings,
 * where credentials are kept, and none of its hooks.
 */
import { join, resolve } from "node:path";
import { filesOf, removeFolder, statOf, writeFiles } from "../sandbox/files.ts";
import type { Mount } from "../sandbox/shell.ts";
import { WORKDIR } from "../sandbox/system.ts";
import { gitOutput, namesIn } from "./git.ts";
import { isProtected } from "./visibility.ts";

const OBJECTS = "/harnesslab-objects";
const PROTECTED = [":(glob,icase)**/.env*", ":(glob,icase)**/.env*/**", ":(glob,icase)**/.harnesslab/**"];
const COPIED_SETTINGS = ["core.autocrlf", "core.eol", "core.filemode", "core.ignorecase", "core.symlinks"];

export class GitView {
  /** Empty unless the folder is the root of a repository. Above that lie files that are not the model's to see. */
  mounts: readonly Mount[] = [];
  #builtFrom = "";

  constructor(readonly folder: string, readonly scratch: string) {}

  /** `isAbsent` tells the tracked files that the copy lacks, which must not look deleted. */
  async refresh(isAbsent: (path: string) => boolean): Promise<void> {
    if ((await this.#ask("rev-parse", "--show-prefix")) !== "") return;
    const refs = await this.#ask(
      "for-each-ref",
      "--format=%(objectname) %(refname)",
      "refs/heads",
      "refs/tags",
      "refs/remotes",
    );
    const branch = await this.#ask("symbolic-ref", "HEAD");
    const commit = await this.#ask("rev-parse", "--verify", "HEAD");
    const index = await gitOutput(this.folder, ["ls-files", "--stage", "-z"]) ?? "";
    const absent = namesIn(index).map(pathIn).filter((path) => isProtected(path) || isAbsent(path));
    const state = JSON.stringify([refs, branch, commit, index, absent]);
    if (state === this.#builtFrom) return;
    this.#builtFrom = state;

    this.remove();
    const format = await this.#ask("rev-parse", "--show-object-format");
    writeFiles(
      this.scratch,
      filesOf({
        "config": `[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = ${format}\n`,
        "HEAD": branch ? `ref: ${branch}\n` : `${commit}\n`,
        "packed-refs": refs ? `${refs}\n` : "",
        "refs/.keep": "",
        "objects/info/.keep": "",
        "objects/pack/.keep": "",
      }),
    );
    for (const name of COPIED_SETTINGS) {
      const value = await this.#ask("config", name);
      if (value) await this.#build(["config", name, value]);
    }
    await this.#build(["update-index", "-z", "--index-info"], index);
    await this.#build(["update-index", "-z", "--skip-worktree", "--stdin"], absent.map((path) => `${path}\0`).join(""));
    this.mounts = [{ source: this.scratch, target: `${WORKDIR}/.git` }, ...await this.#shareObjects(index)];
  }

  remove(): void {
    if (statOf(this.scratch)) removeFolder(this.scratch);
  }

  /** The repository's own objects, or a copy without the protected files if any was ever committed. */
  async #shareObjects(index: string): Promise<Mount[]> {
    const pathOf = async (name: string): Promise<string> =>
      resolve(this.folder, await this.#ask("rev-parse", "--git-path", name) ?? "");
    const isShallow = await this.#ask("rev-parse", "--is-shallow-repository") === "true";
    // Where a shallow clone's history ends, its commits look as if they had no parent.
    if (isShallow) {
      writeFiles(this.scratch, filesOf({ shallow: `${await this.#ask("rev-list", "--all", "--max-parents=0")}\n` }));
    }
    const secrets = await this.#protectedBlobs(index);
    if (secrets.size === 0) {
      writeFiles(this.scratch, filesOf({ "objects/info/alternates": `${OBJECTS}\n` }));
      return [{ source: await pathOf("objects"), target: OBJECTS }];
    }
    const all = await this.#ask(
      "rev-list",
      "--objects",
      "--no-object-names",
      "--all",
      "--indexed-objects",
      "--missing=allow-any",
    );
    const kept = (all ?? "").split("\n").filter((id) => !secrets.has(id));
    await gitOutput(
      this.folder,
      ["pack-objects", "--quiet", join(this.scratch, "objects/pack/pack")],
      `${kept.join("\n")}\n`,
    );
    const note = await this.#build(["hash-object", "-w", "--stdin"], "[A protected file. Its content is not shown.]\n");
    writeFiles(this.scratch, filesOf(Object.fromEntries([...secrets].map((id) => [`refs/replace/${id}`, note!]))));
    return [];
  }

  async #protectedBlobs(index: string): Promise<Set<string>> {
    const flags = [
      "--all",
      "--full-history",
      "-m",
      "--root",
      "--raw",
      "-z",
      "--no-abbrev",
      "--no-renames",
      "--format=",
    ];
    const log = namesIn(await gitOutput(this.folder, ["log", "--no-show-signature", ...flags, "--", ...PROTECTED]));
    // Each change is two items: ":mode mode id id status", and its path.
    const committed = log.flatMap((item, at) =>
      isProtected(log[at + 1] ?? "") ? item.match(/\b[0-9a-f]{40,}\b/g) ?? [] : []
    );
    const staged = namesIn(index).filter((line) => isProtected(pathIn(line))).map((line) => line.split(" ")[1]!);
    const empty = (await gitOutput(this.folder, ["hash-object", "--stdin"], ""))?.trim();
    return new Set([...committed, ...staged].filter((id) => id !== empty && !/^0+$/.test(id)));
  }

  async #ask(...args: string[]): Promise<string | undefined> {
    return (await gitOutput(this.folder, args))?.trim();
  }

  #build(args: readonly string[], input?: string): Promise<string | undefined> {
    return gitOutput(this.scratch, ["--git-dir=.", "--work-tree=.", ...args], input);
  }
}

/** A line of the index is "mode id stage", a tab, and the path. */
function pathIn(line: string): string {
  return line.slice(line.indexOf("\t") + 1);
}
