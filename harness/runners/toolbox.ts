import { argumentsOf } from "../agent/messages.ts";
import type { Tool } from "../agent/seams.ts";
import type { ToolRun } from "../grading/submission.ts";
import { verifyVisible } from "../grading/verifier.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import type { Command } from "../sandbox/shell.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import type { Task } from "../task/task.ts";
import { calculator } from "../tools/calculator.ts";
import { fileSearch } from "../tools/file_search.ts";
import { codeTool, fileTools } from "../tools/mod.ts";
import type { ToolName } from "../tools/names.ts";
import { pythonSandbox } from "../tools/python_sandbox.ts";
import { runTests } from "../tools/run_tests.ts";
import { wiki, WIKIPEDIA } from "../tools/wiki.ts";
import { wikiStandIn } from "../tools/wiki_stand_in.ts";

interface ToolContext {
  readonly workspace: Workspace;
  readonly sandboxes: Sandboxes;
  /** The `wiki` setting. Default: offline. */
  readonly wiki?: string | undefined;
}

/** The address that a `wiki` setting stands for. The stand-in has none. */
export function wikiUrl(setting = "offline"): string | undefined {
  return setting === "offline" ? undefined : setting === "live" ? WIKIPEDIA : setting;
}

/** The tools that the agent has in this task, besides those of MCP servers. */
export function toolsFor(task: Task, { workspace, sandboxes, wiki: setting }: ToolContext): Tool[] {
  const { environment } = task;
  const coding = [
    ...fileTools(workspace),
    runTests((signal) =>
      verifyVisible(task, {
        files: workspace.entries,
        overLimit: workspace.overLimit,
        folder: () => workspace.folder(),
        answers: [],
        sandboxes,
        signal,
      })
    ),
    codeTool(workspace, { sandboxes, environment }),
  ];
  const url = wikiUrl(setting);
  const others: Partial<Record<ToolName, () => Tool>> = {
    calculator,
    file_search: () => fileSearch(workspace),
    python_sandbox: () => pythonSandbox(workspace, { sandboxes, environment: environment! }),
    wiki: () => wiki(url ? { url } : wikiStandIn(task.wiki ?? {})),
  };
  return task.tools?.map((name) => others[name]?.() ?? coding.find((tool) => tool.name === name)!) ?? coding;
}

/** `tool`, telling `onRun` of each call that reaches it. */
export function recorded(tool: Tool, onRun: (run: Omit<ToolRun, "turn">) => void): Tool {
  return {
    ...tool,
    async run(call, signal) {
      // Told at the start, so that the order does not depend on which of two parallel calls ends first.
      const run = { name: tool.name, args: argumentsOf(call) ?? {}, ok: false };
      onRun(run);
      const result = await tool.run(call, signal);
      run.ok = result.ok;
      return result;
    },
  };
}

/** Fills the workspace of a task whose starting files are in its image. */
export async function seed(
  { environment }: Task,
  { workspace, sandboxes, signal }: ToolContext & { signal: AbortSignal },
): Promise<void> {
  if (!environment?.fromImage) return;
  const shell = await sandboxes.shell(environment);
  const copy = async (command: Omit<Command, "seconds">): Promise<void> => {
    const { exit, output } = await shell({ ...command, seconds: 600 }, signal);
    if (exit !== 0) throw new Error(`Cannot copy the starting files: ${output.slice(-200)}`);
  };
  const work = { source: workspace.folder(), target: "/harnesslab-work", writable: true };
  await copy({ script: "cp -a . /harnesslab-work/", mounts: [work] });
  const { added } = environment.fromImage;
  if (added?.size) {
    // In the container, where a link from the image cannot lead to a file of the host.
    await sandboxes.withFolder(added, (source) =>
      copy({
        script: "cp -af /harnesslab-added/. .",
        workspace: workspace.folder(),
        mounts: [{ source, target: "/harnesslab-added" }],
      }));
  }
  workspace.settle();
}
