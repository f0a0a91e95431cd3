/** The tools of a task that chooses none. It has one of the last two. */
export const CODING_TOOLS = [
  "list_files",
  "read_file",
  "write_file",
  "edit_file",
  "search_files",
  "run_tests",
  "run_code",
  "run_command",
] as const;

/** The tools that a task can choose among. */
export const TOOL_NAMES = [...CODING_TOOLS, "calculator", "python_sandbox", "file_search", "wiki"] as const;

export type ToolName = typeof TOOL_NAMES[number];
