import { z } from "zod";
import type { Tool } from "../agent/seams.ts";
import { insidePath, type Workspace } from "../sandbox/workspace.ts";
import { defineTool, isBinary } from "./tool.ts";

const parameters = { path: z.string(), content: z.string() };

export function writeFile(workspace: Workspace): Tool {
  return defineTool({
    name: "write_file",
    description: "Create a file, or replace all of one. Missing folders are made.",
    parameters,
    run({ path, content }) {
      const old = workspace.files.get(insidePath(path));
      const bytes = new TextEncoder().encode(old ? inStyleOf(old.bytes, content) : content);
      workspace.write(path, bytes);
      return `Wrote ${insidePath(path)} (${bytes.length} bytes).`;
    },
  });
}

/** `read_file` shows neither a byte order mark nor carriage returns, so a model cannot keep them by itself. */
function inStyleOf(old: Uint8Array, content: string): string {
  if (isBinary(old)) return content;
  const start = new TextDecoder("utf-8", { ignoreBOM: true }).decode(old.subarray(0, 65_536));
  const endings = start.match(/\r?\n/g) ?? [];
  const usesCrlf = endings.filter((ending) => ending === "\r\n").length > endings.length / 2;
  const mark = start.startsWith("\uFEFF") && !content.startsWith("\uFEFF") ? "\uFEFF" : "";
  return mark + (usesCrlf ? content.replace(/\r?\n/g, "\r\n") : content);
}
