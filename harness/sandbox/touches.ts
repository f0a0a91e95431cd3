/** What a command did that the files' contents do not show, found by comparing two listings. */
import type { Entry, Listing } from "./scan.ts";

export interface Touch {
  /** For `temporary`, the file's name is unknown, so this is its folder and a stand-in. */
  readonly path: string;
  /**
   * `written`: it was written or replaced, perhaps with the same content. `temporary`: a file was made and removed again.
   * `skipped`: it was made or written where a scan does not read. `unnamed`: in this folder, a name is new that is not UTF-8.
   */
  readonly kind: "written" | "mode" | "temporary" | "skipped" | "unnamed";
}

const UNKNOWN_NAME = "(name unknown)";

export function touchesBetween(before: Listing, after: Listing): Touch[] {
  const touches: Touch[] = [];
  const explained = new Set<string>();
  for (const [path, now] of after.entries) {
    const kind = now.kind === "folder" ? undefined : kindOfTouch(before.entries.get(path), now);
    if (!kind) continue;
    touches.push({ path, kind });
    explained.add(path.slice(0, Math.max(0, path.lastIndexOf("/"))));
  }
  for (const [path, now] of after.entries) {
    const old = before.entries.get(path);
    if (now.kind !== "folder") continue;
    if (unnamedIn(now) > unnamedIn(old)) touches.push({ path, kind: "unnamed" });
    if (!old || now.isSkipped || explained.has(path) || old.names !== now.names) continue;
    // A folder's change time also moves when it is renamed and back.
    if (old.written !== now.written || old.changedAt !== now.changedAt) {
      touches.push({ path: path ? `${path}/${UNKNOWN_NAME}` : UNKNOWN_NAME, kind: "temporary" });
    }
  }
  return touches;
}

function kindOfTouch(old: Entry | undefined, now: Entry): Touch["kind"] | undefined {
  if (!old) return now.isSkipped ? "skipped" : undefined;
  // A new hard link moves the change time too, and changes nothing in the file.
  const hasNewTime = old.changedAt !== now.changedAt && old.hardLinks === now.hardLinks;
  if (old.written === now.written && old.mode === now.mode && !hasNewTime) return undefined;
  if (now.isSkipped) return "skipped";
  return old.mode !== now.mode && old.written === now.written ? "mode" : "written";
}

function unnamedIn(folder: Entry | undefined): number {
  return folder?.names?.match(/\uFFFD/g)?.length ?? 0;
}
