/** Git repositories with made-up histories. */
import { filesOf, writeFiles } from "../sandbox/files.ts";
import { quoted } from "../sandbox/shell.ts";
import { sh } from "./sandboxes.ts";

/** Each tests/*.sh is one test, which passes if it exits with 0. This starts much faster than any real runner. */
export const SHELL_TESTS = "n=0; for t in tests/*.sh; do n=$((n+1)); " +
  'if sh "$t"; then echo "ok $n - $t"; else echo "not ok $n - $t"; fi; done > $REPORT; echo "1..$n" >> $REPORT';

export const GIT = "git -c user.name=t -c user.email=t";

export interface MadeCommit {
  readonly message: string;
  readonly files?: Readonly<Record<string, string>>;
  /** Runs before the files are written. */
  readonly script?: string;
}

/** Adds to the repository at `path`, which is made if it is new. */
export function addCommits(path: string, commits: readonly MadeCommit[]): void {
  Deno.mkdirSync(path, { recursive: true });
  sh("git init -q", path);
  for (const { message, files = {}, script = ":" } of commits) {
    sh(script, path);
    writeFiles(path, filesOf(files));
    sh(`git add -A && ${GIT} commit -q --allow-empty -m ${quoted(message)}`, path);
  }
}
