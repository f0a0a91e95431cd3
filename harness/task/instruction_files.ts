/** The files that coding agents read by themselves, such as AGENTS.md. */
import type { FileData } from "../sandbox/file_data.ts";
import { type Files, textOf } from "../sandbox/files.ts";
import { resolvePath } from "../sandbox/links.ts";

export const AGENT_FILES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"];
export const MAX_INSTRUCTION_CHARACTERS = 64_000;

/** Those of `names` that our loop may read, in its order. It reads the first that holds any text. */
function instructionFileNames(names: Iterable<string>): string[] {
  const candidates = [...names].filter((name) => /^(agents|claude)\.md$/i.test(name)).sort();
  return ["agents.md", "claude.md"].flatMap((wanted) => candidates.filter((name) => name.toLowerCase() === wanted));
}

export interface InstructionFile {
  readonly path: string;
  readonly text: string;
}

export function instructionFileIn(files: Files): InstructionFile | undefined {
  return firstInstructions(files.keys(), (path) => files.get(resolvePath(path, files) ?? ""));
}

export function firstInstructions(
  names: Iterable<string>,
  fileAt: (path: string) => FileData | undefined,
): InstructionFile | undefined {
  for (const path of instructionFileNames(names)) {
    const file = fileAt(path);
    const text = file && textOf(file).replaceAll("\r\n", "\n").trim();
    if (text) return { path, text };
  }
  return undefined;
}
