import { z } from "zod";
import type { Tool } from "../agent/seams.ts";
import { textOf } from "../sandbox/files.ts";
import { insidePath, Refusal, type Workspace } from "../sandbox/workspace.ts";
import { cut } from "../text/shorten.ts";
import { defineTool, fitLines, isBinary, linesOf, MAX_BODY } from "./tool.ts";

const parameters = {
  path: z.string(),
  offset: z.int().min(0).optional().describe("The first line to read, counting from 1."),
  limit: z.int().min(1).optional().describe("How many lines to read."),
};

export function readFile(workspace: Workspace): Tool {
  return defineTool({
    name: "read_file",
    description: "Read a text file. A long file comes in parts; the result says how to get the next.",
    parameters,
    readOnly: true,
    run({ path, offset, limit = Infinity }) {
      const file = workspace.read(path);
      const name = insidePath(path);
      if (isBinary(file.bytes)) throw new Refusal(`${name} is not text (${file.bytes.length} bytes).`);
      const lines = linesOf(textOf(file));
      const first = offset || 1;
      if (lines.length === 0) return `${name} (empty)`;
      if (first > lines.length) throw new Refusal(`${name} has only ${lines.length} lines.`);

      const { kept } = fitLines(lines.slice(first - 1, first - 1 + limit));
      const notes: string[] = [];
      if (kept.length === 0) {
        const line = lines[first - 1]!;
        kept.push(cut(line, MAX_BODY));
        notes.push(`[Line ${first} was cut: it has ${line.length} characters. Use search_files or code for the rest.]`);
      }
      const last = first + kept.length - 1;
      if (last < lines.length) notes.push(`[${lines.length - last} more lines. Read on with offset ${last + 1}.]`);
      return [`${name} (lines ${first}-${last} of ${lines.length})`, ...kept, ...notes].join("\n");
    },
  });
}
