import type { Files } from "./files.ts";
import type { Mount } from "./shell.ts";

/** Where a task's commands run. */
export interface Environment {
  /** A container's image: its name, or the files to build it from. Without one, the `system` sandbox. */
  readonly image?: string | Files | undefined;
  /** The starting files are those in the image's working folder, which `workdir` may name, with `added` laid over them. */
  readonly fromImage?: { readonly workdir: string | undefined; readonly added?: Files };
  readonly env: Readonly<Record<string, string>>;
  /** Read-only. */
  readonly mounts: readonly Mount[];
  readonly setup?: Setup | undefined;
  /** Where a container has the workspace. */
  readonly workdir?: string | undefined;
  /** Programs that must be found on its PATH. */
  readonly needs?: readonly string[];
  /** The task itself forbids the network, whatever the user allows. */
  readonly offline?: boolean;
  readonly memoryMiB: number;
  /** The time limit of each of the agent's commands. */
  readonly seconds: number;
  /** The task's own folder, which no command may see. */
  readonly folder?: string | undefined;
}

/** Runs once, on a copy of `files`. What it leaves in `target`, or else /deps, is kept, and shown to every later command. */
export interface Setup {
  readonly script: string;
  readonly files: Files;
  /** The globs of the files whose change makes it run again. Default: all. */
  readonly dependsOn?: readonly string[] | undefined;
  readonly target?: string;
}

export const DEFAULT_LIMITS = { memoryMiB: 4096, seconds: 120 };
export const DEPS = "/deps";

export const DEPS_PATH = `${DEPS}/bin:${DEPS}/node_modules/.bin`;
