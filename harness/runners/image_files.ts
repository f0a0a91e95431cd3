import type { Sandboxes } from "../sandbox/sandboxes.ts";
import type { Command } from "../sandbox/shell.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";

/** Fills the workspace of a task whose starting files are in its image. */
export async function copyFilesFromImage(
  { environment }: Task,
  { workspace, sandboxes, signal }: { workspace: Workspace; sandboxes: Sandboxes; signal: AbortSignal },
): Promise<void> {
  if (!environment?.fromImage) return;
  const shell = await sandboxes.shell(environment);
  const copy = async (command: Omit<Command, "seconds">): Promise<void> => {
    const { exit, output } = await shell({ ...command, seconds: 600 }, signal);
    if (exit !== 0) throw new Error(`Cannot copy the starting files: ${output.slice(-200)}`);
  };
  const { added } = environment.fromImage;
  await workspace.lend(async (folder) => {
    const work = { source: folder, target: "/harnesslab-work", writable: true };
    await copy({ script: "cp -a . /harnesslab-work/", mounts: [work] });
    if (!added?.size) return;
    // In the container, where a link from the image cannot lead to a file of the host.
    await sandboxes.withFolder(added, (source) =>
      copy({
        script: "cp -af /harnesslab-added/. .",
        workspace: folder,
        mounts: [{ source, target: "/harnesslab-added" }],
      }));
  });
  workspace.settle();
}
