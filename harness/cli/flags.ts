/** Every command's flags. Kept free of heavy imports, so that --help is quick. */
export interface Flag {
  /** What its value is called in the help. A flag with none is a switch. */
  readonly value?: string;
  readonly type?: "number" | "numbers";
  readonly help: string;
}

export interface CommandSpec {
  readonly help: string;
  /** What follows the command's name, if it takes more than flags. */
  readonly operands?: string;
  readonly flags: Readonly<Record<string, Flag>>;
}

const json: Flag = { help: "Print the result as JSON" };
const tasks: Flag = { value: "LIST", help: "Built-in tasks or suites, or paths (default: coding)" };

const backendFlags: Record<string, Flag> = {
  "backend": { value: "NAME", help: "mock (default) or deepseek" },
  "model": { value: "ID", help: "The model (default: the backend's)" },
  "base-url": { value: "URL", help: "The endpoint (default: the backend's)" },
  "config": { value: "FILE", help: "YAML with the same settings, and named arms. Flags win" },
};

export const COMMANDS = {
  experiment: {
    help: "Run tasks × arms × runs, and compare the arms",
    flags: {
      ...backendFlags,
      tasks,
      "tags": { value: "LIST", help: "Only the tasks with one of these tags" },
      "strategies": { value: "LIST", help: "The arms, baseline first (default: full,compact,compact_clear)" },
      "runs": { value: "N", type: "number", help: "Runs of each task under each arm (default: 3)" },
      "context-budget": { value: "TOKENS", type: "numbers", help: "When to compact; a list sweeps it (default: 6000)" },
      "context-window": { value: "TOKENS", type: "number", help: "A hard limit on every request" },
      "max-steps": { value: "N", type: "number", help: "Requests allowed in one turn (default: 50)" },
      "concurrency": { value: "N", type: "number", help: "Episodes at a time (default: 8)" },
      "max-cost": { value: "USD", type: "number", help: "Stop at this spend (default: 10; none for the mock)" },
      "max-tokens": { value: "N", type: "number", help: "Stop at this many tokens, in and out" },
      "seed": { value: "N", type: "number", help: "Decides the mock's chances (default: 0)" },
      "mock-rule-loss": { value: "P", type: "number", help: "Chance that a mock summary drops a rule (default: 0.25)" },
      "no-probes": { help: "Do not ask the recall question" },
      "out": { value: "DIR", help: "The experiment's folder (default: a new one in results/)" },
      "keep-workspaces": { help: "Leave each episode's files in workspaces/" },
      "dry-run": { help: "Estimate the cost, and call no model" },
      json,
    },
  },
  verify: {
    help: "Test the verifier, and audit tasks",
    flags: {
      tasks: { value: "LIST", help: "Audit these tasks, in place of the self-test and the built-in ones" },
      json,
    },
  },
} as const satisfies Record<string, CommandSpec>;

export type CommandName = keyof typeof COMMANDS;

export function helpOf(name: CommandName, { withCommands }: { withCommands: boolean }): string {
  const { help, operands, flags }: CommandSpec = COMMANDS[name];
  const lines = (rows: string[][]): string => rows.map(([left, right]) => `  ${left!.padEnd(25)} ${right}\n`).join("");
  const commands = lines(Object.entries(COMMANDS).map(([name, { help }]) => [name, help]));
  const intro = withCommands
    ? `Usage: harnesslab [COMMAND] [FLAGS]   (in a checkout: deno task COMMAND [FLAGS])\n\nCommands:\n${commands}\nFlags of ${name}, the default:`
    : `Usage: harnesslab ${name} ${operands ? `${operands} ` : ""}[FLAGS]\n\n${help}.\n\nFlags:`;
  return `${intro}\n${
    lines(Object.entries(flags).map(([flag, { value = "", help }]) => [`--${flag} ${value}`, help]))
  }`;
}
