import type { Tool, ToolSpec } from "../agent/seams.ts";
import type { Environment } from "../sandbox/environment.ts";
import type { Sandboxes } from "../sandbox/sandboxes.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import { editFile } from "./edit_file.ts";
import { listFiles } from "./list_files.ts";
import { readFile } from "./read_file.ts";
import { runCode } from "./run_code.ts";
import { runCommand } from "./run_command.ts";
import { searchFiles } from "./search_files.ts";
import { writeFile } from "./write_file.ts";

/** The tools that every sandbox offers, in the order that the model sees them. */
export function fileTools(workspace: Workspace): Tool[] {
  return [listFiles, readFile, writeFile, editFile, searchFiles].map((tool) => tool(workspace));
}

/** Their definitions, for requests whose calls are never run. */
export function fileToolSpecs(): ToolSpec[] {
  return fileTools(undefined as never).map(({ name, description, parameters }) => ({ name, description, parameters }));
}

/** `run_command` where there is a shell, and `run_code` elsewhere. */
export function codeTool(
  workspace: Workspace,
  { sandboxes, environment }: { sandboxes: Sandboxes; environment: Environment | undefined },
): Tool {
  return environment ? runCommand(workspace, { sandboxes, environment }) : runCode(workspace, sandboxes.embedded);
}
