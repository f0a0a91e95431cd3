import type { Files } from "../../../sandbox/files.ts";

/** How one commit of a repository is installed and tested. */
export interface Project {
  readonly setup?: readonly string[];
  /** The globs of the files that decide what `setup` installs. */
  readonly setupFiles?: readonly string[];
  /** Some of those files, cut down to what the install needs, so that it runs again less often. */
  readonly forSetup?: Files;
  readonly env?: Readonly<Record<string, string>>;
  /** Writes a report to $REPORT. */
  readonly test: string;
  /** The glob of the reports, if `test` writes several instead. */
  readonly report?: string;
  /** Files that a build would make, and that git therefore does not have. */
  readonly generated?: Files;
}

/** The values of --setup, --test, --image and --network. */
export interface GivenCommands {
  readonly setup?: string | undefined;
  readonly test?: string | undefined;
  readonly image?: string | undefined;
  readonly network?: string | undefined;
}
