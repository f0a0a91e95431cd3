import type { RE2JS } from "re2js";
import { z } from "zod";
import type { Tool } from "../agent/seams.ts";
import { messageOf } from "../input/errors.ts";
import { sizeOf } from "../sandbox/contents.ts";
import { textOf } from "../sandbox/files.ts";
import { Refusal, type Workspace } from "../sandbox/workspace.ts";
import { defineTool, fitLines, isBinary, linesOf } from "./tool.ts";

const EXCERPT = 240;
/** The engine takes time in proportion to the pattern's size times the text's. This bounds their product. */
const MAX_WORK = 2e9;

const parameters = {
  pattern: z.string().min(1).max(1000).describe("A regular expression (RE2 syntax). Start with (?i) to ignore case."),
  path: z.string().optional().describe("A file or folder. Default: the whole workspace."),
};

export function searchFiles(workspace: Workspace): Tool {
  return defineTool({
    name: "search_files",
    description: "Find the lines that match a pattern.",
    parameters,
    readOnly: true,
    async run({ pattern, path = "" }) {
      const expression = await compile(pattern);
      const paths = workspace.list(path).filter((file) => !isBinary(workspace.read(file).bytes));
      const bytes = paths.reduce((sum, file) => sum + sizeOf(workspace.read(file)), 0);
      if (bytes * expression.programSize() > MAX_WORK) {
        throw new Refusal("That search is too costly. Use a simpler pattern or a smaller folder.");
      }
      const { kept, complete } = fitLines(matches(expression, paths, workspace));
      if (!complete) kept.push("[There are more matches. Narrow the pattern or the path.]");
      return kept.join("\n") || "No matches.";
    },
  });
}

/** RE2 never backtracks, so no pattern of the model's can hang the harness. */
async function compile(pattern: string): Promise<RE2JS> {
  const { RE2JS } = await import("re2js");
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    throw new Refusal(`${messageOf(error)}. Escape ( ) [ ] . * + ? with \\. Lookaround and \\1 are not supported.`);
  }
}

function* matches(expression: RE2JS, paths: readonly string[], workspace: Workspace): Generator<string> {
  for (const path of paths) {
    for (const [index, line] of linesOf(textOf(workspace.read(path))).entries()) {
      if (!expression.test(line)) continue;
      yield `${path}:${index + 1}: ${line.length > EXCERPT ? excerpt(expression, line) : line}`;
    }
  }
}

function excerpt(expression: RE2JS, line: string): string {
  const matcher = expression.matcher(line);
  const start = Math.max(0, (matcher.find() ? matcher.start() : 0) - EXCERPT / 4);
  return `${line.slice(start, start + EXCERPT)} [part of a line of ${line.length} characters]`;
}
