import { dirname, resolve } from "node:path";
import { BUILT_IN, type Extensions } from "../context/extensions.ts";
import { UsageError } from "../input/errors.ts";
import { Sandboxes, type SandboxOptions } from "../sandbox/sandboxes.ts";
import { requireSystem } from "../sandbox/system.ts";
import type { Task } from "../task/task.ts";

/** What the episodes of one command share. */
export interface RunContext {
  /** Holds their workspaces. */
  readonly folder: string;
  readonly sandboxes: Sandboxes;
  readonly extensions: Extensions;
  readonly wiki?: string | undefined;
  readonly signal: AbortSignal;
  /** Gives the user a note. */
  readonly tell?: ((note: string) => void) | undefined;
}

/** Runs `work` with a context under `root`, and afterwards leaves only the workspaces that it kept. */
export async function withRunContext<T>(
  { root = "workspaces", signal, network, image, passed, allowedSecrets, tell, wiki, extensions = BUILT_IN }:
    & { root?: string; extensions?: Extensions; wiki?: string | undefined }
    & Pick<SandboxOptions, "signal" | "network" | "image" | "passed" | "allowedSecrets" | "tell">,
  work: (context: RunContext) => Promise<T>,
): Promise<T> {
  const folder = resolve(root, crypto.randomUUID().slice(0, 8));
  Deno.mkdirSync(folder, { recursive: true });
  const granted = { network, image, passed, allowedSecrets };
  const sandboxes = new Sandboxes({ scratch: folder, cache: resolve(root, "setup"), signal, tell, ...granted });
  try {
    return await work({ folder, sandboxes, extensions, wiki, signal, tell });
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

/** Checks each task's sandbox, builds its image and runs its setup, so that none of them fails after money is spent. */
export async function prepareSandboxes(
  tasks: readonly Task[],
  { sandboxes, extensions, signal }: RunContext,
): Promise<void> {
  if (extensions.needsSystem) await requireSystem(signal);
  for (const { name, environment } of tasks) {
    if (!environment) continue;
    await sandboxes.shell(environment).catch((error) => {
      throw error instanceof UsageError ? new UsageError(`Cannot run the task "${name}". ${error.message}`) : error;
    });
  }
}
