import { z } from "zod";
import type { Tool } from "../agent/seams.ts";
import type { Environment } from "../sandbox/environment.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import { quoted } from "../sandbox/shell.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import { runCommand } from "./run_command.ts";
import { defineTool } from "./tool.ts";

const parameters = { code: z.string().min(1) };

export function pythonSandbox(workspace: Workspace, options: { sandboxes: Sandboxes; environment: Environment }): Tool {
  const shell = runCommand(workspace, options);
  return defineTool({
    name: "python_sandbox",
    description: "Run a Python 3 script among the user's files, and see what it prints.",
    parameters,
    async run({ code }, signal) {
      // Unbuffered, so that what was printed before a time-out is kept.
      const command = `python3 -B -u -c ${quoted(code)}`;
      const result = await shell.run({ id: "", name: shell.name, arguments: JSON.stringify({ command }) }, signal);
      if (!result.ok) return result;
      return result.content.replace(/\n?\[exit 0\]$/, "") ||
        "Nothing was printed. Send the whole script again, with print(...) around the result.";
    },
  });
}
