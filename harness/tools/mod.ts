import type { Tool, ToolSpec } from "../agent/seams.ts";
import type { Workspace } from "../sandbox/workspace.ts";
import { editFile } from "./edit_file.ts";
import { listFiles } from "./list_files.ts";
import { readFile } from "./read_file.ts";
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
