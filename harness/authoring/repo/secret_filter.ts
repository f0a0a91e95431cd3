import type { Files } from "../../sandbox/files.ts";
import { withoutSecrets } from "../../sandbox/secret_files.ts";

/** Takes the secret files out of each state of a repository, before a prompt, a solution or a test is made from it. */
export class SecretFilter {
  readonly leftOut = new Set<string>();

  /** `allowed` has the globs, inside the repository, of those that the user lets in. */
  constructor(readonly allowed: readonly string[]) {}

  apply(all: Files): Files {
    const { files, leftOut } = withoutSecrets(all, this.allowed);
    for (const path of leftOut) this.leftOut.add(path);
    return files;
  }
}
