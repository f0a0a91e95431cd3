/** Which files of the user's folder the model may see. */
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { entriesOf, matchesGlob, MAX_DEPTH, textOf } from "../sandbox/files.ts";
import { lstatOf } from "../sandbox/scan.ts";
import { isSecretPath } from "../sandbox/secret_files.ts";
import { gitOutput, namesIn } from "./git.ts";

export const STATE_FOLDER = ".harnesslab";
/** Too large to copy. Commands see them read-only. .env is one only as a folder. */
export const DEPENDENCIES = ["node_modules", ".venv", "venv", ".env/"];

/** Never shown to the model, and never written. */
export function isProtected(path: string): boolean {
  return path.split("/").some((name) => /^(\.git|\.harnesslab)$/i.test(name));
}

function isDependency(path: string, isFolder: boolean): boolean {
  const parts = path.split("/");
  const folders = isFolder ? parts : parts.slice(0, -1);
  return [...parts, ...folders.map((name) => `${name}/`)].some((name) => DEPENDENCIES.includes(name));
}

export class Visibility {
  readonly #rules = new Map<string, Ignore>();

  private constructor(readonly folder: string, readonly usesGit: boolean, readonly allowedSecrets: readonly string[]) {}

  /** Git decides in a repository, unless that ignores the whole folder. */
  static async of(folder: string, allowedSecrets: readonly string[]): Promise<Visibility> {
    const isInside = (await gitOutput(folder, ["rev-parse", "--is-inside-work-tree"]))?.trim() === "true";
    const isRoot = isInside && (await gitOutput(folder, ["rev-parse", "--show-prefix"]))?.trim() === "";
    const isIgnored = isInside && !isRoot && await gitOutput(folder, ["check-ignore", "."]) !== undefined;
    return new Visibility(folder, isInside && !isIgnored, allowedSecrets);
  }

  isAllowed(path: string): boolean {
    return matchesGlob(path, this.allowedSecrets);
  }

  /** Whether the path alone says that the model may neither see nor write it. */
  isOffLimits(path: string): boolean {
    return isProtected(path) || (isSecretPath(path) && !this.isAllowed(path));
  }

  /** Tracked files first, so that a limit leaves out the others. Some of the paths may not exist, or be secret. */
  async paths(): Promise<string[]> {
    this.#rules.clear();
    const paths = this.usesGit ? await this.#listWithGit("") : this.#walk("", 0);
    // A secret file is most often ignored too. The user lets it in by its whole path.
    const named = this.allowedSecrets.filter((path) => !path.startsWith("../") && !isDependency(path, false));
    return [...new Set([...paths, ...named])].filter((path) => !isProtected(path));
  }

  /** Whether a .gitignore in the folder covers `path`, or it is a dependency. Quick, and blind to git's other settings. */
  looksIgnored(path: string, isFolder: boolean): boolean {
    if (isDependency(path, isFolder)) return true;
    const parts = path.split("/");
    let ignored = false;
    for (let depth = 0; depth < parts.length; depth++) {
      const below = parts.slice(depth).join("/") + (isFolder ? "/" : "");
      const verdict = this.#rulesIn(parts.slice(0, depth).join("/")).test(below);
      ignored = verdict.ignored || (ignored && !verdict.unignored);
    }
    return ignored;
  }

  /** Those of these new paths that would be ignored in the user's folder. */
  async ignoredAmong(paths: readonly string[]): Promise<Set<string>> {
    const ignored = new Set(paths.filter((path) => this.looksIgnored(path, false)));
    const others = paths.filter((path) => !ignored.has(path));
    if (!this.usesGit || others.length === 0) return ignored;
    const input = others.map((path) => `./${path}\0`).join("");
    const output = await gitOutput(this.folder, ["check-ignore", "--no-index", "-z", "--stdin"], input);
    return new Set([...ignored, ...namesIn(output).map((path) => path.slice("./".length))]);
  }

  async #listWithGit(prefix: string): Promise<string[]> {
    const folder = join(this.folder, prefix);
    const excluded = DEPENDENCIES.map((name) => `--exclude=${name}`);
    const listing = await gitOutput(folder, [
      "ls-files",
      "-z",
      "-t",
      "--cached",
      "--others",
      "--exclude-standard",
      ...excluded,
    ]);
    if (listing === undefined && prefix === "") throw new Error("git cannot list the files here. Check: git status");
    const lines = namesIn(listing);
    const paths: string[] = [];
    for (const line of [...lines.filter((line) => line[0] !== "?"), ...lines.filter((line) => line[0] === "?")]) {
      const path = prefix + line.slice("? ".length).replace(/\/$/, "");
      // Git names a submodule, or a repository inside this one, but not its files.
      const isRepository = lstatOf(join(this.folder, path))?.isDirectory && lstatOf(join(this.folder, path, ".git"));
      for (const found of isRepository ? await this.#listWithGit(`${path}/`) : [path]) paths.push(found);
    }
    return paths;
  }

  #walk(prefix: string, depth: number): string[] {
    return readableEntries(join(this.folder, prefix)).flatMap(({ name, isDirectory }) => {
      const path = prefix + name;
      if (isProtected(name) || name === "__pycache__" || this.looksIgnored(path, isDirectory)) return [];
      return isDirectory && depth <= MAX_DEPTH ? this.#walk(`${path}/`, depth + 1) : [path];
    });
  }

  #rulesIn(folder: string): Ignore {
    if (!this.#rules.has(folder)) {
      const path = join(this.folder, folder, ".gitignore");
      const text = lstatOf(path)?.isFile ? textOf({ bytes: Deno.readFileSync(path), executable: false }) : "";
      this.#rules.set(folder, ignore({ allowRelativePaths: true, ignorecase: false }).add(text));
    }
    return this.#rules.get(folder)!;
  }
}

/** As git does, this passes over a folder that the user may not read. */
function readableEntries(folder: string): Deno.DirEntry[] {
  try {
    return entriesOf(folder);
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) return [];
    throw error;
  }
}
