import { UsageError } from "../input/errors.ts";
import { execute, Unavailable } from "../sandbox/programs.ts";

/** What git prints in `folder`. Nothing if it fails, or is not installed. */
export async function gitOutput(folder: string, args: readonly string[], input?: string): Promise<string | undefined> {
  // A repository's settings can name a program to watch its files.
  const all = ["-C", folder, "--no-optional-locks", "-c", "core.fsmonitor=false", ...args];
  try {
    const { ok, stdout, complaint } = await execute("git", all, input === undefined ? {} : { input });
    // Going on without git would show the model files that git ignores.
    if (!ok && /safe\.directory/.test(complaint)) {
      throw new UsageError(`git does not trust this repository: ${complaint}`);
    }
    return ok ? new TextDecoder().decode(stdout) : undefined;
  } catch (error) {
    if (error instanceof Unavailable) return undefined;
    throw error;
  }
}

/** The items in the output of a command with `-z`. */
export function namesIn(output: string | undefined): string[] {
  return output?.split("\0").filter(Boolean) ?? [];
}
