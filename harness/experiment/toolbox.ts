import type { Tool } from "../agent/seams.ts";
import { verifyVisible } from "../grading/verifier.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { fileTools } from "../tools/mod.ts";
import { runCode } from "../tools/run_code.ts";
import { runCommand } from "../tools/run_command.ts";
import { runTests } from "../tools/run_tests.ts";

interface Bench {
  readonly workspace: Workspace;
  readonly sandboxes: Sandboxes;
}

/** The tools that the agent has in this task. */
export function toolsFor(task: Task, { workspace, sandboxes }: Bench): Tool[] {
  const { environment } = task;
  return [
    ...fileTools(workspace),
    runTests((signal) =>
      verifyVisible(task, { files: workspace.files, root: workspace.root, answers: [], sandboxes, signal })
    ),
    environment ? runCommand(workspace, { sandboxes, environment }) : runCode(workspace, sandboxes.embedded),
  ];
}

/** Fills the workspace of a task whose starting files are in its image. */
export async function seed(
  { environment }: Task,
  { workspace, sandboxes, signal }: Bench & { signal: AbortSignal },
): Promise<void> {
  if (!environment?.fromImage) return;
  const shell = await sandboxes.shell(environment);
  const mounts = [{ source: workspace.root, target: "/harnesslab-work", writable: true }];
  const { exit, output } = await shell({ script: "cp -a . /harnesslab-work/", mounts, seconds: 600 }, signal);
  if (exit !== 0) throw new Error(`Cannot copy the starting files from the image: ${output.slice(-200)}`);
  workspace.settle();
}
