/** The exact versions that a proposal takes the user's files from and to, permissions included. */
import { join } from "node:path";
import { digestOf } from "../sandbox/contents.ts";
import { parentsOf, sameBytes } from "../sandbox/files.ts";
import { lstatOf } from "../sandbox/scan.ts";
import { Refusal } from "../sandbox/workspace.ts";
import type { Mirror } from "./mirror.ts";
import { lostContents, type Proposal } from "./proposal.ts";
import type { Replacement } from "./transaction.ts";

/** What a umask gives to a new file. Such a mode says nothing of what the model wants. */
const USUAL_MODES = [0o644, 0o664, 0o666];

/** Throws `Refusal` for what cannot be written to the folder. */
export function replacementsOf(proposal: Proposal, mirror: Mirror): Replacement[] {
  const { paths, before, after } = proposal;
  if (proposal.hasUnnamed && lostContents(proposal).size > 0) throw new Refusal("a new file's name is not UTF-8");
  return paths.map((path) => {
    const old = before.get(path);
    const now = after.get(path);
    if (old?.link !== undefined || now?.link !== undefined) {
      throw new Refusal(
        `${path} is a link, and links cannot be made, changed or removed in the user's folder. Ask the user`,
      );
    }
    if (now?.tooLarge) throw new Refusal(`${path} is over 64 MiB`);
    const folders = privateFoldersAbove(path, mirror);
    return {
      path,
      before: old ? { digest: digestOf(old), mode: mirror.real.modeOf(path)! } : null,
      after: now ? { digest: digestOf(now), mode: modeFor(path, { mirror, isWritten: !sameBytes(old, now) }) } : null,
      ...folders.length > 0 && { folders },
    };
  });
}

/** Many programs write a new file in place of the old one. That must not change who may read it. */
function modeFor(path: string, { mirror, isWritten }: { mirror: Mirror; isWritten: boolean }): number {
  const old = mirror.real.modeOf(path);
  const inCopy = mirror.copy.modeOf(path);
  if (inCopy !== undefined && !(isWritten && USUAL_MODES.includes(inCopy & 0o666))) {
    return inCopy & (0o777 | (old ?? 0));
  }
  const mode = old ?? mirror.newFileMode;
  const { executable } = mirror.copy.entryAt(path)!;
  if (executable === ((mode & 0o100) !== 0)) return mode;
  // As `chmod +x` does, for all who may read it.
  return executable ? mode | 0o100 | ((mode & 0o044) >> 2) : mode & ~0o111;
}

function privateFoldersAbove(path: string, { visibility, copy }: Mirror): [string, number][] {
  return parentsOf(path).flatMap((folder): [string, number][] => {
    const real = lstatOf(join(visibility.folder, folder));
    const mode = real?.isDirectory ? real.mode : copy.entryAt(folder) ? undefined : copy.modeOf(folder);
    return mode && !USUAL_MODES.includes(mode & 0o666) ? [[folder, mode & 0o7777]] : [];
  });
}

/** Lines for the changes of mode that a diff does not show. */
export function modeLines(changes: readonly Replacement[]): string {
  const changed = changes.filter(({ before, after }) => before && after && ((before.mode ^ after.mode) & ~0o111) !== 0);
  return changed.map(({ path, before, after }) =>
    `${path} goes from mode ${before!.mode.toString(8)} to ${after!.mode.toString(8)}\n`
  ).join("");
}
