import type { Tool } from "../agent/seams.ts";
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
