import { Buffer } from "node:buffer";
import { z } from "zod";
import type { Tool } from "../agent/seams.ts";
import { insidePath, Refusal, type Workspace } from "../sandbox/workspace.ts";
import { defineTool } from "./tool.ts";

const parameters = {
  path: z.string(),
  old_text: z.string().describe("The exact text to replace. It must occur once in the file."),
  new_text: z.string(),
};

export function editFile(workspace: Workspace): Tool {
  return defineTool({
    name: "edit_file",
    description: "Replace one piece of text in a file.",
    parameters,
    run({ path, old_text, new_text }) {
      // One character for each byte, so that what is outside the match comes back as it was, in any encoding.
      const source = Buffer.from(workspace.read(path).bytes).toString("latin1");
      const [from, to] = [old_text, new_text].map((text) => unix(Buffer.from(text).toString("latin1")));
      const { start, end, line } = locate(source, from!);
      if (from === to) throw new Refusal("old_text and new_text are the same, so nothing would change.");
      const ending = /\r?\n/.exec(source.slice(start))?.[0] ?? /\r?\n/.exec(source)?.[0] ?? "\n";
      const edited = source.slice(0, start) + to!.replaceAll("\n", ending) + source.slice(end);
      workspace.write(path, new Uint8Array(Buffer.from(edited, "latin1")));
      return `Edited ${insidePath(path)} at line ${line}.`;
    },
  });
}

function unix(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** Where `wanted` is in `source`, whatever the line endings. */
function locate(source: string, wanted: string): { start: number; end: number; line: number } {
  if (wanted === "") throw new Refusal("old_text is empty. To create or replace a whole file, use write_file.");
  const text = unix(source);
  const lineAt = (index: number): number => text.slice(0, index).split("\n").length;
  const index = text.indexOf(wanted);
  if (index < 0) {
    const squeeze = (part: string): string => part.replace(/[ \t\n]+/g, "");
    const hint = squeeze(text).includes(squeeze(wanted))
      ? "It is there with other spaces or line breaks."
      : "Read the file again, and copy the text exactly.";
    throw new Refusal(`old_text is not in the file. ${hint}`);
  }
  const second = text.indexOf(wanted, index + 1);
  if (second >= 0) {
    throw new Refusal(
      `old_text occurs more than once (lines ${lineAt(index)} and ${lineAt(second)}). Add the lines around it.`,
    );
  }
  const advance = (position: number, characters: number): number => {
    while (characters-- > 0) position += source.startsWith("\r\n", position) ? 2 : 1;
    return position;
  };
  const start = advance(0, index);
  return { start, end: advance(start, wanted.length), line: lineAt(index) };
}
