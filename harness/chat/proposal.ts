/** From what a tool did in the copy to the changes that are proposed for the user's folder. */
import { digestOf } from "../sandbox/contents.ts";
import { diffFiles } from "../sandbox/diff.ts";
import { type FileData, type Files, sameBytes } from "../sandbox/files.ts";
import { Refusal } from "../sandbox/workspace.ts";
import type { Mirror } from "./mirror.ts";
import type { Replacement } from "./transaction.ts";
import { sameFile } from "./user_folder.ts";
import { isProtected } from "./visibility.ts";

export interface Proposal {
  /** The paths that differ from the folder, and are to go there. */
  readonly paths: readonly string[];
  readonly before: Files;
  readonly after: Files;
  /** New files that the folder ignores. They stay in the copy. */
  readonly leftInCopy: readonly string[];
  /** Files of which a permission changed that is not carried over. */
  readonly otherModes: readonly string[];
}

/** With `isNamed`, the model named the file itself, so it is meant for the folder even if that ignores it. */
export async function proposalFrom(mirror: Mirror, { isNamed }: { isNamed: boolean }): Promise<Proposal> {
  const { copy, real, visibility } = mirror;
  const touches = copy.takeTouches().filter(({ kind }) => kind !== "temporary");
  const touched = [...new Set([...copy.takeChanges(), ...touches].map(({ path }) => path))];
  const isUnread = (path: string): boolean => !copy.entryAt(path) && !real.entries.has(path);
  const unread = new Set(
    touches.filter(({ path, kind }) => kind === "skipped" && isUnread(path)).map(({ path }) => path),
  );
  const differing = touched.filter((path) => unread.has(path) || !sameFile(copy.entryAt(path), real.entries.get(path)));
  const added = differing.filter((path) => !real.entries.has(path) && !isProtected(path));
  const ignored = new Set([...isNamed ? [] : await visibility.ignoredAmong(added), ...unread]);

  // An ignored file may be where the user's content went: `mv notes.md notes.md.bak`, or `gzip notes.md`.
  const replaced = differing.filter((path) => real.entries.has(path));
  const oldDigest = (path: string): string => digestOf(real.entries.get(path)!);
  const made = new Map(
    replaced.length === 0 ? [] : differing.map((path) => [path, copy.entryAt(path) ?? copy.peek(path)]),
  );
  const oldContents = new Set(replaced.map(oldDigest));
  const newContents = new Set([...made.values()].map((file) => file && digestOf(file)));
  const removesContent = replaced.some((path) => !made.get(path) && !newContents.has(oldDigest(path)));
  for (const [path, file] of made) {
    if (!file || !ignored.has(path) || !(removesContent || oldContents.has(digestOf(file)))) continue;
    copy.follow(path, file);
    ignored.delete(path);
  }

  const paths = differing.filter((path) => !ignored.has(path));
  const filesBy = (fileAt: (path: string) => FileData | undefined): Files =>
    new Map(paths.flatMap((path) => fileAt(path) ? [[path, fileAt(path)!]] : []));
  const modes = touches.filter(({ path, kind }) => kind === "mode" && real.entries.has(path)).map(({ path }) => path);
  const proposed = new Set(paths);
  return {
    paths,
    before: filesBy((path) => real.entries.get(path)),
    after: filesBy((path) => copy.entryAt(path)),
    leftInCopy: [...ignored],
    otherModes: modes.filter((path) => !proposed.has(path)),
  };
}

export function patchOf({ before, after }: Proposal): string {
  return diffFiles(before, after);
}

/** Throws `Refusal` for what cannot be written to the folder. */
export function replacementsOf({ paths, before, after }: Proposal, { real, newFileMode }: Mirror): Replacement[] {
  const modeOfContent = new Map([...before].map(([path, file]) => [digestOf(file), real.modeOf(path)]));
  return paths.map((path) => {
    const old = before.get(path);
    const now = after.get(path);
    if (old?.link !== undefined || now?.link !== undefined) {
      throw new Refusal(
        `${path} is a link, and links cannot be made, changed or removed in the user's folder. Ask the user`,
      );
    }
    if (now?.tooLarge) throw new Refusal(`${path} is over 64 MiB`);
    // A private file stays private when it is moved or copied.
    const mode = real.modeOf(path) ?? (now && modeOfContent.get(digestOf(now))) ?? newFileMode;
    return {
      path,
      before: old ? { digest: digestOf(old), mode: real.modeOf(path)! } : null,
      after: now ? { digest: digestOf(now), mode: withExecutable(mode, now.executable) } : null,
    };
  });
}

/** As `chmod +x` does, for all who may read it. */
function withExecutable(mode: number, executable: boolean): number {
  if (executable === ((mode & 0o100) !== 0)) return mode;
  return executable ? mode | 0o100 | ((mode & 0o044) >> 2) : mode & ~0o111;
}

/** The paths whose old content a proposal would replace or remove. */
export function overwritten({ before, after }: Proposal): string[] {
  return [...before].filter(([path, file]) => !sameBytes(file, after.get(path))).map(([path]) => path);
}
