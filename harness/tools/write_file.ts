import { z } from "zod";
import type { Tool } from "../agent/seams.ts";
import { insidePath, type Workspace } from "../sandbox/workspace.ts";
import { defineTool } from "./tool.ts";

const parameters = { path: z.string(), content: z.string() };

export function writeFile(workspace: Workspace): Tool {
  return defineTool({
    name: "write_file",
    description: "Create a file, or replace all of one. Missing folders are made.",
    parameters,
    run({ path, content }) {
      const bytes = new TextEncoder().encode(content);
      workspace.write(path, bytes);
      return `Wrote ${insidePath(path)} (${bytes.length} bytes).`;
    },
  });
}
