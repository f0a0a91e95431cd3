/** Keeping a user's text from the other users of the machine, and out of a commit. */
import { join } from "node:path";

/** Options for making a file that only its owner can read. */
export const PRIVATE_FILE = { mode: 0o600 } as const;

export function makeFolderPrivate(path: string): void {
  try {
    Deno.chmodSync(path, 0o700);
  } catch {
    // Some file systems have no modes, and the folder may be another user's. Its files have a mode of their own.
  }
}

/** For a folder of ours that may lie in the user's repository, where `git add .` would take it along. */
export function hideFromGit(folder: string): void {
  Deno.writeTextFileSync(join(folder, ".gitignore"), "*\n");
}
