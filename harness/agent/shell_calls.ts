/** The shell tool of any agent: ours is run_command, and others have bash, shell or exec_command. */
import { argumentsOf, type ToolCall } from "./messages.ts";

export const SHELL_NAME = /bash|shell|exec|command|^(sh|run|terminal)$/i;
const PLAIN_NAME = /^(bash|shell|exec|sh|run|terminal)$/i;

/** The command that `call` runs, if it is a call of a shell. */
export function commandOf(call: ToolCall): string | undefined {
  if (!SHELL_NAME.test(call.name)) return undefined;
  const args = argumentsOf(call);
  if (!args) return call.arguments;
  // A tool such as execute_sql has a name like a shell's, and no command.
  const firstText = PLAIN_NAME.test(call.name) && Object.values(args).find((value) => typeof value === "string");
  const command = args.command ?? args.cmd ?? firstText;
  if (!Array.isArray(command)) return typeof command === "string" ? command : undefined;
  const isScript = command.length === 3 && /^-\w*c$/.test(String(command[1]));
  return isScript ? String(command[2]) : command.join(" ");
}

const HERE_DOCUMENT = /^(.*)<<-?\s*['"]?(\w+)['"]?(.*)\n[^]*?^\s*\2$/gm;
const QUOTED = /\\[^]|(?:^|\s)#.*|(-\w*c\s+)?('[^']*'|"[^"\\]*(?:\\[^][^"\\]*)*")/g;

/** Without the files that it writes: here-documents and quoted texts of several lines. What a shell is given stays. */
export function withoutFileTexts(command: string): string {
  return command
    .replace(
      HERE_DOCUMENT,
      (whole, before, _, after) => /(?<![\w.])(ba|z)?sh( -\w+)* *$/.test(before) ? whole : before + after,
    )
    .replace(QUOTED, (whole, isScript, text) => !isScript && text?.includes("\n") ? "''" : whole);
}
