/** An agent with no tools for files reads and writes them with the shell. This tells such commands from others. */
import { COMPUTED, programName, type ShellCommand, shellCommands } from "../text/shell_commands.ts";

export interface ShellFiles {
  /** The files that it prints. */
  readonly read: readonly string[];
  /** What the script does, if it does nothing else. */
  readonly only: "reads" | "writes" | undefined;
}

const VIEWERS = /^(cat|nl|head|tail)$/;
const MAY_VIEW = /\b(cat|nl|head|tail|sed) /;
/** These make a text, or put it into a file. The empty name is that of an assignment. */
const WRITERS = /^(cat|echo|printf|tee|sed|mkdir|dirname|apply_patch|)$/;
/** Redirects that only move messages, as in `2>/dev/null` and `2>&1`. */
const NO_FILE = /^(\/dev\/null|\d)$/;

/** The files that it prints. Few commands name a viewer, and only those are parsed. */
export function shownFiles(script: string): readonly string[] {
  return MAY_VIEW.test(script) ? shellFiles(script).read : [];
}

export function shellFiles(script: string): ShellFiles {
  const commands = shellCommands(script);
  const read = commands.filter(isViewer).flatMap(viewedFiles);
  const known = read.filter((path) => !path.includes(COMPUTED));
  if (known.length > 0 && known.length === read.length && commands.every(isViewer)) return { read, only: "reads" };
  const onlyWrites = commands.some(writesFile) && commands.every(({ words }) => WRITERS.test(programName(words[0])));
  return { read: known, only: onlyWrites ? "writes" : undefined };
}

function isViewer(command: ShellCommand): boolean {
  const program = programName(command.words[0]);
  return (VIEWERS.test(program) || (program === "sed" && command.words[1] === "-n")) && !writesFile(command);
}

function viewedFiles({ words: [program, ...args] }: ShellCommand): string[] {
  // A number is the value of an option, as in `head -n 20`.
  const operands = args.filter((word) => !/^(-|\+?\d+$)/.test(word));
  // The first operand of sed is its script.
  return programName(program) === "sed" ? operands.slice(1) : operands;
}

function writesFile({ words: [first, ...args], extras }: ShellCommand): boolean {
  const program = programName(first);
  if (program === "apply_patch" || program === "tee") return true;
  if (program === "sed" && args.some((word) => /^(-i|--in-place)/.test(word))) return true;
  return program !== "" && extras.some((target) => !NO_FILE.test(target));
}
