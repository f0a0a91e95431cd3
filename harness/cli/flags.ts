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

const skip: Flag = { value: "LIST", help: "Leave out the tasks or folders with these names" };

const backendFlags: Record<string, Flag> = {
  "backend": {
    value: "NAME",
    help: "mock (default), deepseek, openai, anthropic, openrouter, ollama, llamacpp, vllm, sglang, custom",
  },
  "model": { value: "ID", help: "The model (default: the backend's)" },
  "base-url": { value: "URL", help: "The endpoint (default: the backend's)" },
  "api": { value: "NAME", help: "The protocol: chat, responses or anthropic (default: the backend's)" },
  "config": { value: "FILE", help: "YAML with the same settings, and named arms. Flags win" },
  "max-attempts": { value: "N", type: "number", help: "Tries for one request (default: 6)" },
  "stall-timeout": {
    value: "SECONDS",
    type: "number",
    help: "Give up on a reply that makes no progress (default: 300)",
  },
};

const sandboxFlags: Record<string, Flag> = {
  "network": { value: "WHEN", help: "Let sandboxes use it: none (default), setup (and image builds), or all" },
  "image": { value: "NAME", help: "Run tasks of the system sandbox in this container image" },
  "pass-env": { value: "LIST", help: "Variables that tasks may ask for" },
};

const prices: Flag = { value: "LIST", help: "Dollars for a million tokens: input=0.3,cached=0.006,output=1.2" };
const out: Flag = { value: "DIR", help: "The experiment's folder (default: a new one in results/)" };

const runFlags: Record<string, Flag> = {
  prices,
  "concurrency": { value: "N", type: "number", help: "Episodes at a time (default: 8, or 1 on a server of your own)" },
  "max-cost": { value: "USD", type: "number", help: "Stop at this spend (default: 10; none for the mock)" },
  "max-tokens": { value: "N", type: "number", help: "Stop at this many tokens, in and out" },
  "seed": { value: "N", type: "number", help: "Decides the mock's chances (default: 0)" },
  out,
};

const decisionFlags: Record<string, Flag> = {
  margin: {
    value: "FRACTION",
    type: "number",
    help: 'Answer "cheaper and no worse?": 0.1 allows rates 10 points lower',
  },
  gate: { help: "Exit with 3 if an arm is worse, and 4 if it is inconclusive" },
};

const episode: Flag = { value: "ID", help: "One episode, as TASK.ARM.RUN" };

const plugins: Flag = { value: "LIST", help: "Plugin folders. Their strategies join the default arms" };

const experimentFlags: Record<string, Flag> = {
  ...backendFlags,
  tasks,
  plugins,
  "strategies": {
    value: "LIST",
    help: "Strategies, variants or arms, baseline first (default: full,compact,compact_clear)",
  },
  "runs": { value: "N", type: "number", help: "Runs of each task under each arm (default: 3)" },
  "context-budget": { value: "TOKENS", type: "numbers", help: "When to compact; a list sweeps it (default: 6000)" },
  "context-window": { value: "TOKENS", type: "number", help: "A hard limit on every request" },
  "max-steps": { value: "N", type: "number", help: "Requests allowed in one turn (default: 50)" },
  ...runFlags,
  "mock-rule-loss": { value: "P", type: "number", help: "Chance that a mock summary drops a rule (default: 0.25)" },
  "mock-slip": { value: "P", type: "number", help: "Chance of each mistake in a playbook (default: 0.25)" },
  "wiki": { value: "WHERE", help: "For the wiki tool: offline (the mock's default), live, or an api.php address" },
  "no-probes": { help: "Do not ask the recall question" },
  ...sandboxFlags,
  "keep-workspaces": { help: "Leave each episode's files in workspaces/" },
  "primary-metric": { value: "NAME", help: "What decides: obeyed_rate (default if there are rules), pass_rate, cost" },
  "within-task": { help: "Decide by the test that holds on these tasks only" },
  ...decisionFlags,
  "dry-run": { help: "Estimate the cost and what it can find, and call no model" },
  json,
};

export const COMMANDS = {
  experiment: {
    help: "Run tasks × arms × runs, and compare the arms",
    flags: {
      ...experimentFlags,
      "tags": { value: "LIST", help: "Only the tasks with one of these tags" },
      skip,
      "shard": { value: "I/N", help: "Run one of N parts, counting from 1. report merges them" },
      "resume": { value: "DIR", help: "Go on with a stopped experiment, and run its errors again" },
    },
  },
  cache: {
    help: "Measure the prefix cache, by sending one transcript in seven ways",
    flags: {
      ...backendFlags,
      runs: { value: "N", type: "number", help: "Replays under each arm (default: 3)" },
      steps: { value: "N", type: "number", help: "Steps in the transcript (default: 12)" },
      text: { value: "FILE", help: "What the transcript's steps read (default: generated notes)" },
      arms: { value: "LIST", help: "Only these arms (default: all)" },
      ...runFlags,
      calls: { help: "Show every call too" },
      json,
    },
  },
  report: {
    help: "Rebuild the reports from stored results. Several folders are merged",
    operands: "DIR...",
    flags: {
      "baseline": { value: "ARM", help: "Compare against this arm (default: the first)" },
      ...decisionFlags,
      prices,
      "no-cache": { help: "Price every input token as a miss" },
      "episode": { ...episode, help: "Write a page for one episode, given as TASK.ARM.RUN" },
      "csv": { value: "FILE", help: "Export the episodes" },
      "atif": { value: "DIR", help: "Export the traces as ATIF" },
      "out": { value: "DIR", help: "Write the reports here (default: in DIR, unless a flag changes them)" },
      json,
    },
  },
  replay: {
    help: "Rerun recorded episodes with no model, and find the first request that differs",
    operands: "DIR",
    flags: {
      episode,
      tasks: { value: "LIST", help: "Where the tasks are now, if they have moved" },
      ...sandboxFlags,
      json,
    },
  },
  fork: {
    help: "Go on from a step of a recorded episode under other arms. Defaults are that experiment's",
    operands: "DIR",
    flags: { episode, step: { value: "N", type: "number", help: "Keep the first N steps" }, ...experimentFlags },
  },
  agent: {
    help: "Work on the current folder: on one request, or else in a conversation",
    operands: "[REQUEST]",
    flags: {
      ...backendFlags,
      "arm": { value: "NAME", help: "A strategy, or an arm of the config (default: its first, else compact_clear)" },
      "context-budget": { value: "TOKENS", type: "number", help: "When to compact (default: 64000)" },
      "max-steps": experimentFlags["max-steps"]!,
      "plugins": { value: "LIST", help: "Plugin folders" },
      prices,
      "max-cost": runFlags["max-cost"]!,
      "max-tokens": runFlags["max-tokens"]!,
      "yes": { help: "Write without asking" },
      "list": { help: "Show this folder's conversations" },
      "resume": { value: "ID", help: 'Go on with a conversation: its number, or "last"' },
      "branch": { value: "TURN", type: "number", help: "With --resume: go on from that turn, in a new conversation" },
      "network": { value: "WHEN", help: "all: let commands use the network" },
      "image": { value: "NAME", help: "Run commands in this container image" },
    },
  },
  init: {
    help: "Write a task or a plugin that runs at once",
    operands: "[DIR]",
    flags: {
      "plugin": { help: "Write a plugin" },
      "from-repo": { value: "PATH", help: "Start from this git repository, and collect its test names" },
      "commit": { value: "REV", help: "The starting commit (default: HEAD, or the one before --fix)" },
      "fix": { value: "REV", help: "A commit that does the work: it gives the solution and the tests" },
      "prompt": { value: "TEXT", help: "The request (default: the message of --fix)" },
      "setup": { value: "COMMAND", help: "Installs dependencies into /deps (default: for a Python project)" },
      "test": { value: "COMMAND", help: "Runs the tests, and writes $REPORT (default: pytest)" },
      "network": sandboxFlags.network!,
      "image": { value: "NAME", help: "Use this container image, not the system sandbox" },
    },
  },
  doctor: {
    help: "Check a backend in five calls, before spending on it",
    flags: {
      ...backendFlags,
      "context-budget": { value: "TOKENS", type: "number", help: "The prompt that it must take whole (default: 6000)" },
      json,
    },
  },
  verify: {
    help: "Test the verifier, and audit tasks",
    flags: {
      tasks: { value: "LIST", help: "Audit these tasks, in place of the self-test and the built-in ones" },
      skip,
      ...sandboxFlags,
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
