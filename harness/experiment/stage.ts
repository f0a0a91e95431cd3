import { dirname, resolve } from "node:path";
import { EmbeddedSandbox } from "../sandbox/embedded/pool.ts";

/** What the episodes of one command share. */
export interface Stage {
  /** Holds their workspaces. */
  readonly folder: string;
  readonly sandbox: EmbeddedSandbox;
  readonly signal: AbortSignal;
}

/** Runs `work` with a stage under `root`, and afterwards leaves only the workspaces that it kept. */
export async function withStage<T>(
  { root = "workspaces", signal }: { root?: string; signal: AbortSignal },
  work: (stage: Stage) => Promise<T>,
): Promise<T> {
  const folder = resolve(root, crypto.randomUUID().slice(0, 8));
  Deno.mkdirSync(folder, { recursive: true });
  const sandbox = new EmbeddedSandbox();
  try {
    return await work({ folder, sandbox, signal });
  } finally {
    sandbox.close();
    try {
      Deno.removeSync(folder);
      Deno.removeSync(dirname(folder));
    } catch {
      // Not empty: workspaces were kept, or another command is using the root.
    }
  }
}
