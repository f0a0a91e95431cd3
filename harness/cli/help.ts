/** The text of --help and --version. Kept free of heavy imports, so that it is quick. */
import { VERSION } from "../version.ts";
import { commandLine, type CommandName, COMMANDS, type CommandSpec } from "./flags.ts";

const GROUPS: Readonly<Record<string, readonly CommandName[]>> = {
  "See what your agent did, and keep your rules": ["analyze", "protect", "recompact", "record"],
  "Find the best setup": ["experiment", "report", "compare", "cache"],
  "Use your own tasks and models": ["init", "verify", "doctor"],
  "Look again at stored episodes": ["regrade", "replay", "fork"],
  "Get work done": ["agent"],
};

/** What follows the command's name. */
export const EXAMPLES: Readonly<Record<CommandName, string>> = {
  analyze: "--since 7d",
  protect: "claude-code",
  recompact: "~/.claude/projects",
  record: "--backend deepseek -- python3 my_agent.py",
  experiment: "--backend deepseek --runs 3",
  report: "results/first --csv episodes.csv",
  compare: "results/old results/new",
  cache: "--backend deepseek",
  init: "my-tasks --from-repo . --mine 10",
  verify: "--tasks my-tasks",
  doctor: "--backend deepseek",
  regrade: "results/first --out results/regraded",
  replay: "results/first",
  fork: "results/first --episode invoice.compact.1 --step 4",
  agent: '--backend deepseek "Fix the failing test"',
};

/** Gives nothing if `args` ask for neither. */
export function helpOrVersion(args: readonly string[]): string | undefined {
  const { name, isNamed, rest } = commandLine(args);
  if (name === "help") return helpFor(commandLine(rest));
  // What follows "--" in `record` is another program's.
  const own = name === "record" && rest.includes("--") ? rest.slice(0, rest.indexOf("--")) : rest;
  if (own.includes("--help") || own.includes("-h")) return helpFor({ name, isNamed });
  return rest[0] === "--version" ? `harnesslab ${VERSION}` : undefined;
}

function helpFor({ name, isNamed }: { name: string; isNamed: boolean }): string {
  return isNamed && Object.hasOwn(COMMANDS, name) ? commandHelp(name as CommandName) : overview();
}

function overview(): string {
  const entry = (name: CommandName): string =>
    `  ${name.padEnd(12)}${COMMANDS[name].help}\n${" ".repeat(16)}${exampleOf(name)}`;
  return [
    "Usage: harnesslab COMMAND [FLAGS]   (in a checkout: deno task COMMAND [FLAGS])",
    ...Object.entries(GROUPS).map(([wish, names]) => `${wish}:\n${names.map(entry).join("\n")}`),
    "With no command, it runs experiment. For a command's flags: harnesslab COMMAND --help",
  ].join("\n\n");
}

function commandHelp(name: CommandName): string {
  const { help, operands, flags }: CommandSpec = COMMANDS[name];
  const words = operands?.startsWith("--") ? ["[FLAGS]", operands] : [operands, "[FLAGS]"];
  const flagLines = Object.entries(flags).map(([flag, { value = "", help, default: shown }]) =>
    `  ${`--${flag} ${value}`.padEnd(25)} ${shown === undefined ? help : `${help} (default: ${shown})`}`
  );
  return [
    `Usage: harnesslab ${name} ${words.filter(Boolean).join(" ")}`,
    `${help}.`,
    `Example: ${exampleOf(name)}`,
    `Flags:\n${flagLines.join("\n")}`,
  ].join("\n\n");
}

function exampleOf(name: CommandName): string {
  return `harnesslab ${name} ${EXAMPLES[name]}`;
}
