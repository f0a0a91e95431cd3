/** Keeping a user's text from the other users of the machine. */

/** Options for making a file that only its owner can read. */
export const PRIVATE_FILE = { mode: 0o600 } as const;

export function makeFolderPrivate(path: string): void {
  try {
    Deno.chmodSync(path, 0o700);
  } catch {
    // Some file systems have no modes, and the folder may be another user's. Its files have a mode of their own.
  }
}
