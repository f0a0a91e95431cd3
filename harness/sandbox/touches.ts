/** What a command did that the files' contents do not show, found by comparing two listings. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Entry, Listing } from "./scan.ts";

export interface Touch {
  /** For `temporary`, the file's name is unknown. This is its folder and a stand-in, so only a rule on the folder sees it. */
  readonly path: string;
  /**
   * `written`: it was written or replaced, perhaps with the same content. `temporary`: a file was made and removed again.
   * `skipped`: it was made or written where a scan does not read. `unnamed`: in this folder, a name is new that is not UTF-8.
   */
  readonly kind: "written" | "mode" | "temporary" | "skipped" | "unnamed";
}

const UNKNOWN_NAME = "(name unknown)";

/** The kernel's file times move in steps of up to 10 ms. */
const CLOCK_STEP_MS = 12;

/**
 * Waits until any change must give a file other times than those in `listing`. Only the change time shows a file that was
 * put back with `cp -p`, and Deno gives that in whole seconds. So only the watched paths are worth that longer wait.
 */
export function waitForNewTimes(listing: Listing, isWatched: (path: string) => boolean): Promise<void> {
  let latest = 0;
  for (const [path, { changedAt = 0 }] of listing.entries) if (isWatched(path)) latest = Math.max(latest, changedAt);
  return sleep(Math.min(1000, Math.max(0, latest + 1000 - Date.now())) + CLOCK_STEP_MS);
}

/** A change time counts only where `isWatched`: see `waitForNewTimes`. */
export function touchesBetween(before: Listing, after: Listing, isWatched: (path: string) => boolean): Touch[] {
  const touches: Touch[] = [];
  const explained = new Set<string>();
  for (const [path, now] of after.entries) {
    const kind = now.kind === "folder"
      ? undefined
      : kindOfTouch(now, { old: before.entries.get(path), isWatched: isWatched(path) });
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
    if (old.written !== now.written || (isWatched(path) && old.changedAt !== now.changedAt)) {
      touches.push({ path: path ? `${path}/${UNKNOWN_NAME}` : UNKNOWN_NAME, kind: "temporary" });
    }
  }
  return touches;
}

function kindOfTouch(
  now: Entry,
  { old, isWatched }: { old: Entry | undefined; isWatched: boolean },
): Touch["kind"] | undefined {
  if (!old) return now.isSkipped ? "skipped" : undefined;
  // A new hard link moves the change time too, and changes nothing in the file.
  const hasNewTime = isWatched && old.changedAt !== now.changedAt && old.hardLinks === now.hardLinks;
  if (old.written === now.written && old.mode === now.mode && !hasNewTime) return undefined;
  if (now.isSkipped) return "skipped";
  return old.mode !== now.mode && old.written === now.written ? "mode" : "written";
}

function unnamedIn(folder: Entry | undefined): number {
  return folder?.names?.match(/\uFFFD/g)?.length ?? 0;
}
