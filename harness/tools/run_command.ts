import { Buffer } from "node:buffer";
import { z } from "zod";
import type { Tool } from "../agent/seams.ts";
import type { Environment } from "../sandbox/environment.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import { MAX_SCRIPT_BYTES } from "../sandbox/shell.ts";
import { Refusal, type Workspace } from "../sandbox/workspace.ts";
import { defineTool } from "./tool.ts";

const parameters = { command: z.string() };

export function runCommand(
  workspace: Workspace,
  { sandboxes, environment }: { sandboxes: Sandboxes; environment: Environment },
): Tool {
  const { seconds } = environment;
  return defineTool({
    name: "run_command",
    description:
      "Run a shell command at the workspace root. Each starts afresh: only the workspace's files last, and " +
      `background processes end with it. There is no input, and usually no network. Limit: ${seconds} s.`,
    parameters,
    async run({ command }, signal) {
      if (command.includes("\0") || Buffer.byteLength(command) > MAX_SCRIPT_BYTES) {
        throw new Refusal("That command is too long, or holds a NUL. Put it in a file, and run that.");
      }
      const shell = await sandboxes.shell(environment);
      const { exit, stopped, output } = await workspace.running((folder) =>
        shell({ script: command, workspace: folder, seconds }, signal)
      );
      const { overLimit } = workspace;
      const warning = overLimit
        ? `\n[The workspace holds ${overLimit}, so not all of it is seen. Remove what is not needed.]`
        : "";
      return { ok: exit === 0, content: `${output.trimEnd()}\n[${stopped ?? `exit ${exit}`}]${warning}`.trimStart() };
    },
  });
}
