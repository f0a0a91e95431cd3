import { z } from "zod";
import type { Tool } from "../agent/seams.ts";
import { sizeOf } from "../sandbox/contents.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import { defineTool, fitLines } from "./tool.ts";

const parameters = { path: z.string().optional().describe("A folder. Default: the whole workspace.") };

export function listFiles(workspace: Workspace): Tool {
  return defineTool({
    name: "list_files",
    description: "List the files under a folder, with their sizes.",
    parameters,
    readOnly: true,
    run({ path = "" }) {
      const paths = workspace.list(path);
      const { kept, complete } = fitLines(paths.map((file) => `${file} (${sizeOf(workspace.read(file))} bytes)`));
      if (complete) return kept.join("\n") || "The workspace is empty.";
      const folders = new Set(paths.slice(kept.length).map((file) => file.split("/").slice(0, -1).join("/")));
      const some = [...folders].slice(0, 5).join(", ").slice(0, 200);
      return `${kept.join("\n")}\n[${paths.length - kept.length} more files. List a smaller folder, such as: ${some}]`;
    },
  });
}
