import { z } from "zod";
import type { Tool } from "../agent/seams.ts";
import { sizeOf } from "../sandbox/contents.ts";
import { textOf } from "../sandbox/files.ts";
import { Refusal, type Workspace } from "../sandbox/workspace.ts";
import { rank } from "../text/search.ts";
import { defineTool, isBinary, linesOf } from "./tool.ts";

const RESULTS = 3;
const EXCERPT = 400;
/** The index is built for each search, on the thread that runs every episode. */
const MAX_BYTES = 8 * 1024 * 1024;
/** Up to a quarter of an excerpt, ending with a line if it can, or else with a word. */
const PIECE = /[^]{1,100}$|[^]{1,99}\n|[^]{1,99}[\s。，；]|[^]{1,100}/gu;

interface Passage {
  readonly path: string;
  readonly line: number;
  readonly text: string;
}

const parameters = { query: z.string().trim().min(1).max(300) };

export function fileSearch(workspace: Workspace): Tool {
  return defineTool({
    name: "file_search",
    description: "Search the user's files by keywords.",
    parameters,
    readOnly: true,
    async run({ query }) {
      const paths = workspace.list("").filter((path) => !isBinary(workspace.read(path).bytes));
      if (paths.length === 0) return "There are no text files to search.";
      if (paths.reduce((sum, path) => sum + sizeOf(workspace.read(path)), 0) > MAX_BYTES) {
        throw new Refusal("There is over 8 MiB of text, which is too much to search. Use another tool.");
      }
      const all = paths.flatMap((path) => paragraphs(path, textOf(workspace.read(path))));
      const order = await rank(query, all.map(({ path, text }) => `${path}\n${text}`));
      const best = await Promise.all(order.slice(0, RESULTS).map((index) => excerpt(all[index]!, query)));
      return best.map(({ path, line, text }) => `${path}:${line}: ${text}`).join("\n\n") ||
        "No matches. Try other keywords.";
    },
  });
}

/** A Markdown heading stays with the paragraph under it, since neither says much alone. */
function paragraphs(path: string, text: string): Passage[] {
  const found: { line: number; lines: string[] }[] = [];
  let open = false;
  let afterHeading = false;
  for (const [index, line] of linesOf(text).entries()) {
    if (line.trim() === "") {
      open &&= afterHeading;
    } else {
      if (!open) found.push({ line: index + 1, lines: [] });
      open = true;
      afterHeading = /^#+ /.test(line);
    }
    if (open) found.at(-1)!.lines.push(line);
  }
  return found.map(({ line, lines }) => ({ path, line, text: lines.join("\n").trimEnd() }));
}

/** The two adjacent pieces that match best, and one more on each side. */
async function excerpt(passage: Passage, query: string): Promise<Passage> {
  if (passage.text.length <= EXCERPT) return passage;
  const pieces = passage.text.match(PIECE) ?? [];
  const [best = 0] = await rank(query, pieces.slice(1).map((piece, index) => pieces[index] + piece));
  const start = Math.max(0, Math.min(best - 1, pieces.length - 4));
  const text = pieces.slice(start, start + 4).join("").trimEnd();
  return {
    path: passage.path,
    line: passage.line + pieces.slice(0, start).join("").split("\n").length - 1,
    text: `${start > 0 ? "…" : ""}${text}${start + 4 < pieces.length ? "…" : ""}`,
  };
}
