import type { Tool } from "../agent/seams.ts";
import { verifyVisible } from "../grading/verifier.ts";
import type { EmbeddedSandbox } from "../sandbox/embedded/pool.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { fileTools } from "../tools/mod.ts";
import { runCode } from "../tools/run_code.ts";
import { runTests } from "../tools/run_tests.ts";

/** The tools that the agent has in this task. */
export function toolsFor(
  task: Task,
  { workspace, sandbox }: { workspace: Workspace; sandbox: EmbeddedSandbox },
): Tool[] {
  return [
    ...fileTools(workspace),
    runTests((signal) => verifyVisible(task, { files: workspace.files, answers: [], sandbox, signal })),
    runCode(workspace, sandbox),
  ];
}
