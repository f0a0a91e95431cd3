import { argumentsOf, type ToolCall } from "../agent/messages.ts";
import type { ToolResult } from "../agent/seams.ts";
import type { FileData } from "../sandbox/file_data.ts";
import { sameBytes } from "../sandbox/files.ts";
import { insidePath, Refusal, type Workspace } from "../sandbox/workspace.ts";
import { isBinary } from "../tools/tool.ts";

/** Which files the model has read to the end. A long file takes several calls. */
export class Readings {
  readonly #begun = new Map<string, { file: FileData; lines: number }>();
  readonly #finished = new Map<string, FileData>();

  constructor(readonly workspace: Workspace) {}

  add(call: ToolCall, result: ToolResult): void {
    const path = pathOf(call);
    const file = this.workspace.files.get(path);
    // A binary file cannot be read, so the attempt must do.
    if (!file || !(result.ok || isBinary(file.bytes))) return;
    const [, first = 1, last = 0, all = 0] =
      /^[^\n]* \(lines (\d+)-(\d+) of (\d+)\)\n/.exec(result.content)?.map(Number) ?? [];
    const begun = this.#begun.get(path);
    const before = sameBytes(begun?.file, file) ? begun!.lines : 0;
    const lines = first <= before + 1 ? Math.max(before, last) : before;
    this.#begun.set(path, { file, lines });
    if (lines >= all) this.#finished.set(path, file);
  }

  takeFinished(): [string, FileData][] {
    const finished = [...this.#finished];
    this.#finished.clear();
    return finished;
  }
}

function pathOf(call: ToolCall): string {
  try {
    return insidePath(String(argumentsOf(call)?.path));
  } catch (error) {
    if (error instanceof Refusal) return "";
    throw error;
  }
}
