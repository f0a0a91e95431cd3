/** What a command did that the files' contents do not show, found by comparing two listings. */
import type { Entry, Listing } from "./scan.ts";

export interface Touch {
  /** For `temporary`, the file's name is unknown, so this is its folder and "*". */
  readonly path: string;
  /**
   * `written`: it was written or replaced, perhaps with the same content. `temporary`: a file was made and removed again.
   * `skipped`: it was made or written where a scan does not read.
   */
  readonly kind: "written" | "mode" | "temporary" | "skipped";
}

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
    if (now.kind !== "folder" || now.isSkipped || explained.has(path)) continue;
    if (old?.names === now.names && old?.written !== now.written) {
      touches.push({ path: path ? `${path}/*` : "*", kind: "temporary" });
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
