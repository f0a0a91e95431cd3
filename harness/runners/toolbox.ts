import type { Tool } from "../agent/seams.ts";
import { verifyVisible } from "../grading/verifier.ts";
import type { McpServer } from "../mcp/server.ts";
import type { Sandboxes, SandboxOptions } from "../sandbox/sandboxes.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import { serversOf, type ServerSpecs } from "../task/servers.ts";
import type { Task } from "../task/task.ts";
import { calculator } from "../tools/calculator.ts";
import { fileSearch } from "../tools/file_search.ts";
import { codeTool, fileTools } from "../tools/mod.ts";
import type { ToolName } from "../tools/names.ts";
import { pythonSandbox } from "../tools/python_sandbox.ts";
import { runTests } from "../tools/run_tests.ts";
import { wiki, WIKIPEDIA } from "../tools/wiki.ts";
import { wikiStandIn } from "../tools/wiki_stand_in.ts";
import type { LoopSettings } from "./loop_settings.ts";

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

/** The same objects each time, since a sandbox is prepared once for each. */
const resolvedServers = new WeakMap<ServerSpecs, McpServer[]>();

export function serversOfArm({ name, servers }: LoopSettings, { passed }: Pick<SandboxOptions, "passed">): McpServer[] {
  if (!servers) return [];
  if (!resolvedServers.has(servers)) {
    resolvedServers.set(servers, serversOf(servers, { passed, folder: ".", place: `The arm "${name}"` }));
  }
  return resolvedServers.get(servers)!;
}
