import { dirname, resolve } from "node:path";
import { BUILT_IN, type Extensions } from "../context/extensions.ts";
import { Sandboxes, type SandboxOptions } from "../sandbox/sandboxes.ts";

/** What the episodes of one command share. */
export interface Stage {
  /** Holds their workspaces. */
  readonly folder: string;
  readonly sandboxes: Sandboxes;
  readonly extensions: Extensions;
  readonly wiki?: string | undefined;
  readonly signal: AbortSignal;
}

/** Runs `work` with a stage under `root`, and afterwards leaves only the workspaces that it kept. */
export async function withStage<T>(
  { root = "workspaces", signal, network, image, passed, wiki, extensions = BUILT_IN }:
    & { root?: string; extensions?: Extensions; wiki?: string | undefined }
    & Pick<SandboxOptions, "signal" | "network" | "image" | "passed">,
  work: (stage: Stage) => Promise<T>,
): Promise<T> {
  const folder = resolve(root, crypto.randomUUID().slice(0, 8));
  Deno.mkdirSync(folder, { recursive: true });
  const sandboxes = new Sandboxes({ scratch: folder, cache: resolve(root, "setup"), signal, network, image, passed });
  try {
    return await work({ folder, sandboxes, extensions, wiki, signal });
  } finally {
    sandboxes.embedded.close();
    try {
      Deno.removeSync(folder);
      Deno.removeSync(dirname(folder));
    } catch {
      // Not empty: workspaces were kept, or another command is using the root.
    }
  }
}
