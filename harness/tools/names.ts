/** The tools that a task can choose among. */
export const TOOL_NAMES = [
  "list_files",
  "read_file",
  "write_file",
  "edit_file",
  "search_files",
  "run_tests",
  "run_code",
  "run_command",
  "calculator",
  "python_sandbox",
  "file_search",
  "wiki",
] as const;

export type ToolName = typeof TOOL_NAMES[number];
