import { z } from "zod";
import type { Tool } from "../agent/seams.ts";
import type { EmbeddedSandbox } from "../sandbox/embedded/pool.ts";
import { Refusal, type Workspace } from "../sandbox/workspace.ts";
import { defineTool } from "./tool.ts";

const SECONDS = 5;
const parameters = { code: z.string() };

export function runCode(workspace: Workspace, sandbox: EmbeddedSandbox): Tool {
  return defineTool({
    name: "run_code",
    description: "Run a TypeScript module at the workspace root and see what it prints with console.log. " +
      'It can import workspace files ("./src/a.ts"), node:assert, node:path, and node:fs (text files; it can write, ' +
      `rename and remove them). No packages, network, Intl, URL, Buffer or clock. Limit: ${SECONDS} s.`,
    parameters,
    async run({ code }, signal) {
      const job = { files: workspace.files, work: [{ kind: "script" as const, code }], seconds: SECONDS };
      const outcome = (await sandbox.run(job, signal))[0]!;
      const faults: string[] = [];
      if (outcome.end === "timeout") faults.push(`Stopped after ${SECONDS} s.`);
      else if (outcome.end !== "returned") faults.push(outcome.message);
      for (const [path, text] of outcome.writes) {
        try {
          if (text === null) workspace.delete(path);
          else workspace.write(path, new TextEncoder().encode(text));
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          faults.push(`Could not write ${path}: ${error.message}`);
        }
      }
      const note = outcome.dropped > 0 ? "[The rest of the output was cut. Print less.]" : "";
      return {
        ok: faults.length === 0,
        content: [outcome.output.trimEnd(), note, ...faults].filter(Boolean).join("\n"),
      };
    },
  });
}
