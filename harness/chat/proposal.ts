/** From what a tool did in the copy to the changes that are proposed for the user's folder. */
import { Buffer } from "node:buffer";
import { basename } from "node:path";
import { digestOf, sizeOf } from "../sandbox/contents.ts";
import { diffFiles } from "../sandbox/diff.ts";
import type { FileData } from "../sandbox/file_data.ts";
import type { Files } from "../sandbox/files.ts";
import { isCache } from "../sandbox/scan.ts";
import type { Mirror } from "./mirror.ts";

export interface Proposal {
  /** The paths that differ from the folder, and are to go there. */
  readonly paths: readonly string[];
  readonly before: Files;
  readonly after: Files;
  /** New files that the folder ignores. They stay in the copy. */
  readonly leftInCopy: readonly string[];
  /** Whether a file was made whose name is not UTF-8, and which we therefore cannot read. */
  readonly hasUnnamed: boolean;
}

const ARCHIVE = /\.(bak|orig|tar|tgz|gz|bz2|xz|zst|zip|7z)$/i;
/** Past this many pairs of files, no file is searched for the content of another. */
const MAX_SEARCHES = 1000;

/** With `isNamed`, the model named the file itself, so it is meant for the folder even if that ignores it. */
export async function proposalFrom(mirror: Mirror, { isNamed }: { isNamed: boolean }): Promise<Proposal> {
  const { copy, real, visibility } = mirror;
  const touches = copy.takeTouches();
  const ofFiles = touches.filter(({ kind }) => kind !== "temporary" && kind !== "unnamed");
  const touched = new Set([...copy.takeChanges(), ...ofFiles].map(({ path }) => path));
  const skipped = ofFiles.filter(({ kind }) => kind === "skipped").map(({ path }) => path);
  const unread = new Set(skipped.filter((path) => !copy.entryAt(path) && !real.entries.has(path)));
  const differing = [...touched].filter((path) => unread.has(path) || mirror.differs(path));
  const added = differing.filter((path) => !real.entries.has(path) && !visibility.isOffLimits(path));
  const ignored = new Set([...isNamed ? [] : await visibility.ignoredAmong(added), ...unread]);
  const filesAt = (paths: readonly string[], fileAt: (path: string) => FileData | undefined): Files =>
    new Map(paths.flatMap((path) => fileAt(path) ? [[path, fileAt(path)!]] : []));

  const before = filesAt(differing, (path) => real.entries.get(path));
  const visible = filesAt(differing.filter((path) => !ignored.has(path)), (path) => copy.entryAt(path));
  const lost = lostContents({ before, after: visible });
  const searches = lost.size * ignored.size <= MAX_SEARCHES;
  for (const path of lost.size > 0 ? [...ignored] : []) {
    const file = copy.entryAt(path) ?? copy.peek(path);
    if (!file || !mayHold({ path, file }, { lost, visible, searches })) continue;
    copy.follow(path, file);
    ignored.delete(path);
  }
  const paths = differing.filter((path) => !ignored.has(path));
  return {
    paths,
    before,
    after: filesAt(paths, (path) => copy.entryAt(path)),
    leftInCopy: [...ignored].filter((path) => !isCache(path)),
    hasUnnamed: touches.some(({ kind }) => kind === "unnamed"),
  };
}

/** The old files whose content is neither moved whole to another path, nor only added to. */
export function lostContents({ before, after }: Pick<Proposal, "before" | "after">): Files {
  const kept = new Set([...after.values()].map(digestOf));
  return new Map(
    [...before].filter(([path, old]) => sizeOf(old) > 0 && !kept.has(digestOf(old)) && !contains(after.get(path), old)),
  );
}

/** Whether an ignored file may be where lost content went, as after `mv a a.bak`, `gzip a` or `cat a b > all.log`. */
function mayHold(
  { path, file }: { path: string; file: FileData },
  { lost, visible, searches }: { lost: Files; visible: Files; searches: boolean },
): boolean {
  for (const [source, old] of lost) {
    const isNamedAfter = path.startsWith(source) && /[.~]/.test(path[source.length]!);
    if (isNamedAfter || (sizeOf(file) === sizeOf(old) && digestOf(file) === digestOf(old))) return true;
    const isGone = !visible.has(source) || sizeOf(visible.get(source)!) === 0;
    if (isGone && (ARCHIVE.test(path) || basename(path) === basename(source) || (searches && contains(file, old)))) {
      return true;
    }
  }
  return false;
}

function contains(whole: FileData | undefined, part: FileData): boolean {
  return !!whole && sizeOf(whole) >= sizeOf(part) && Buffer.from(whole.bytes).includes(Buffer.from(part.bytes));
}

export function patchOf({ before, after }: Proposal): string {
  return diffFiles(before, after);
}
