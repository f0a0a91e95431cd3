/** Files from a git repository. Only blobs are read: no history comes along, and no hook or filter runs. */
import { posix, resolve } from "node:path";
import { UsageError } from "../input/errors.ts";
import { LOADED } from "../sandbox/contents.ts";
import type { FileData } from "../sandbox/file_data.ts";
import { type Files, into, MAX_BYTES, MAX_FILES, overlay, statOf, textOf, under } from "../sandbox/files.ts";
import { execute } from "../sandbox/programs.ts";

/** What git prints for `args` in `repo`. */
export async function git(repo: string, args: readonly string[], input?: string): Promise<Uint8Array> {
  if (/^[\w+]+:\/\/|^[\w.-]+@[\w.-]+:/.test(repo)) {
    throw new UsageError(`${repo}: a URL is not supported. Clone it, and give its path`);
  }
  if (!statOf(repo)) throw new UsageError(`${repo}: no such repository. Check the path`);
  const { ok, stdout, complaint } = await execute(
    "git",
    ["-C", resolve(repo), ...args],
    input === undefined ? {} : { input },
  );
  if (!ok) throw new UsageError(`${repo}: ${complaint}`);
  return stdout;
}

export async function commitId(repo: string, revision: string): Promise<string> {
  await git(repo, ["rev-parse", "--git-dir"]);
  const id = await gitText(repo, ["rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`]).catch(() => {
    throw new UsageError(`${repo}: has no commit "${revision}". Check it, or fetch it`);
  });
  return id.trim();
}

export async function gitText(repo: string, args: readonly string[]): Promise<string> {
  return new TextDecoder().decode(await git(repo, args));
}

/** Refuses a commit with a submodule, a link to nothing or a file that the clone lacks, unless that is among `without`. */
export async function filesAt(
  repo: string,
  revision: string,
  { without = [] }: { without?: readonly string[] } = {},
): Promise<Files> {
  const { files, unusable } = await treeAt(repo, revision);
  for (const [path, why] of unusable) {
    if (!without.includes(path)) throw new UsageError(`${repo}: ${path} ${why}. Leave it out with "without" in "from"`);
  }
  const leftOut = new Set(without);
  return leftOut.size === 0 ? files : new Map([...files].filter(([path]) => !leftOut.has(path)));
}

export interface Tree {
  /** A link counts as a copy of its target. */
  readonly files: Files;
  /** What cannot be a file of a task, and why. */
  readonly unusable: ReadonlyMap<string, string>;
}

export async function treeAt(repo: string, revision: string): Promise<Tree> {
  const listing = await gitText(repo, ["ls-tree", "-r", "-z", "--long", await commitId(repo, revision)]);
  const unusable = new Map<string, string>();
  const entries = listing.split("\0").filter(Boolean).flatMap((line) => {
    const [, mode, id, size, path] = /^(\d+) \w+ (\w+) +(\S+)\t([^]*)$/.exec(line)!;
    if (mode === "160000") {
      unusable.set(path!, "is a submodule, which is not supported");
      return [];
    }
    // In place of its size, git writes "BAD" for a file that it cannot read.
    if (!/^\d+$/.test(size!)) {
      unusable.set(path!, "is missing from this clone");
      return [];
    }
    if (path!.split("/").some((part) => /^(\.\.?|\.git|)$/i.test(part))) {
      throw new UsageError(`${repo}: holds the unsafe path ${path}`);
    }
    return [{ mode: mode!, id: id!, size: Number(size), path: path! }];
  });
  if (entries.length > MAX_FILES || entries.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES) {
    throw new UsageError(`${repo}: has more than ${MAX_FILES} files or 512 MiB`);
  }

  const blobs = await readBlobs(repo, entries);
  const files = new Map<string, FileData>();
  const links = new Map<string, string>();
  for (const [index, { mode, path }] of entries.entries()) {
    const file = LOADED.add(blobs[index]!.slice(), { executable: mode === "100755" });
    if (mode === "120000") links.set(path, textOf(file));
    else files.set(path, file);
  }
  const copies = [...links.keys()].flatMap((path): [string, FileData][] => {
    const target = targetOf(path, links);
    const found = files.has(target) ? new Map([[path, files.get(target)!]]) : into(under(files, target), path);
    if (found.size === 0) unusable.set(path, "is a link that leaves the repository or leads to no file");
    return [...found];
  });
  return { files: overlay(files, new Map(copies)), unusable };
}

/** The content of each, as parts of one buffer. */
export async function readBlobs(repo: string, blobs: readonly { id: string; size: number }[]): Promise<Uint8Array[]> {
  // Each blob comes as a header line, its bytes, and a line break.
  const output = await git(repo, ["cat-file", "--batch"], blobs.map(({ id }) => `${id}\n`).join(""));
  let offset = 0;
  return blobs.map(({ size }) => {
    const start = output.indexOf(10, offset) + 1;
    offset = start + size + 1;
    return output.subarray(start, start + size);
  });
}

/** Follows a link to a link, but not round a circle. */
function targetOf(start: string, links: ReadonlyMap<string, string>): string {
  const seen = new Set<string>();
  let path = start;
  while (links.has(path) && !seen.has(path)) {
    seen.add(path);
    const link = links.get(path)!;
    path = link.startsWith("/") ? link : posix.join(posix.dirname(path), link).replace(/\/$/, "");
  }
  return path;
}
