/** Every command's flags. Kept free of heavy imports, so that --help is quick. */
import type { Flag } from "../input/settings_table.ts";
import SETTING_FLAGS from "./setting_flags.json" with { type: "json" };

type Flags = Readonly<Record<string, Flag>>;

export interface CommandSpec {
  readonly help: string;
  /** What follows the command's name, if it takes more than flags. */
  readonly operands?: string;
  readonly flags: Flags;
}

/** The experiments' own budget is far too small for real work. */
export const AGENT_BUDGET = 64_000;
export const AGENT_ARM = "compact_clear";
export const WHAT_IF_BUDGETS = [200_000, 150_000, 100_000, 64_000];
export const CASE_BUDGET = 100_000;
export const CACHE_STEPS = 12;
export const DOCTOR_ATTEMPTS = 2;

type SettingName = keyof typeof SETTING_FLAGS;

/** The flag that `experiment/settings.ts` gives a setting. `changes` are for a command in which it means something else. */
function setting(key: SettingName, changes: Partial<Flag> = {}): Flags {
  const { name, ...flag } = SETTING_FLAGS[key];
  return { [name]: { ...flag as Flag, ...changes } };
}

function settings(...names: SettingName[]): Flags {
  return Object.assign({}, ...names.map((name) => setting(name)));
}

const json: Flag = { help: "Print the result as JSON" };
const gate: Flag = { help: "Exit with 3 if an arm is worse, and 4 if it is inconclusive" };
const episode: Flag = { value: "ID", help: "One episode, as TASK.ARM.RUN" };
const network: Flag = { value: "WHEN", help: "Let sandboxes use it: none (default), setup (and image builds), or all" };
const movedTasks: Flags = { tasks: { value: "LIST", help: "Where the tasks are now, if they have moved" } };

const backendFlags: Flags = {
  ...setting("backend"),
  ...setting("model", { value: "ID", help: "The model" }),
  ...settings("base_url", "api"),
  config: { value: "FILE", help: "YAML with the same settings, and named arms. Flags win" },
  ...settings("max_attempts", "stall_timeout"),
};

const sandboxFlags: Flags = {
  network,
  ...setting("image"),
  "pass-env": { value: "LIST", help: "Variables that tasks may ask for" },
  "allow-secrets": { value: "LIST", help: "Secret files in mounts and in an agent's files that the model may see" },
};

const runFlags = settings("prices", "concurrency", "max_cost", "max_tokens", "seed", "out");

const experimentFlags: Flags = {
  ...backendFlags,
  ...settings("model", "summary_model", "judge_model", "tasks", "plugins", "strategies", "runs"),
  ...settings("context_budget", "context_window", "max_steps"),
  ...runFlags,
  ...settings("mock_rule_loss", "mock_slip", "wiki", "probes"),
  ...sandboxFlags,
  ...settings("keep_workspaces", "primary_metric", "within_task", "margin"),
  gate,
  "dry-run": { help: "Estimate the cost and what it can find, and call no model" },
  json,
};

export const COMMANDS = {
  experiment: {
    help: "Run tasks × arms × runs, and compare the arms",
    flags: {
      ...experimentFlags,
      ...settings("tags", "skip", "shard"),
      resume: { value: "DIR", help: "Go on with a stopped experiment, and run its errors again" },
    },
  },
  cache: {
    help: "Measure the prefix cache, by sending one transcript in seven ways",
    flags: {
      ...backendFlags,
      ...setting("runs", { help: "Replays under each arm" }),
      steps: { value: "N", type: "number", help: "Steps in the transcript", default: CACHE_STEPS },
      text: { value: "FILE", help: "What the transcript's steps read", default: "generated notes" },
      arms: { value: "LIST", help: "Only these arms", default: "all" },
      ...runFlags,
      calls: { help: "Show every call too" },
      json,
    },
  },
  report: {
    help: "Rebuild the reports from stored results. Several folders are merged",
    operands: "DIR...",
    flags: {
      "baseline": { value: "ARM", help: "Compare against this arm", default: "the first" },
      ...setting("margin"),
      gate,
      ...setting("prices"),
      "model": { value: "ID", help: "The model that --prices is for, if there are several" },
      "no-cache": { help: "Price every input token as a miss" },
      "episode": { ...episode, help: "Write a page for one episode, given as TASK.ARM.RUN" },
      "csv": { value: "FILE", help: "Export the episodes" },
      "atif": { value: "DIR", help: "Export the traces as ATIF" },
      ...setting("out", { help: "Write the reports here", default: "in DIR, unless a flag changes them" }),
      json,
    },
  },
  compare: {
    help: "Pair two stored experiments by task and run, and say whether the new one is better or worse",
    operands: "OLD NEW",
    flags: {
      "baseline": { value: "ARM", help: "Compare every new arm against this old one", default: "the one of its name" },
      "pair-changed": { help: "Also pair tasks that have changed between the two" },
      ...setting("margin"),
      gate,
      ...setting("out", { help: "Write the reports here", default: "none are written" }),
      json,
    },
  },
  regrade: {
    help: "Grade stored episodes with the tasks' current checks and constraints, into a new folder",
    operands: "DIR",
    flags: {
      ...setting("out", { help: "The new folder" }),
      ...movedTasks,
      ...setting("judge_model", { default: "the experiment's" }),
      ...setting("backend", { help: "The judge's backend", default: "the experiment's" }),
      ...setting("base_url", { help: "The judge's endpoint", default: "the experiment's" }),
      ...setting("prices", { help: "The judge's prices: input=0.3,cached=0.006,output=1.2" }),
      ...settings("max_cost", "max_tokens"),
      ...sandboxFlags,
      json,
    },
  },
  replay: {
    help: "Rerun recorded episodes with no model, and find the first request that differs",
    operands: "DIR",
    flags: { episode, ...movedTasks, ...sandboxFlags, json },
  },
  fork: {
    help: "Go on from a step of a recorded episode under other arms. Defaults are that experiment's",
    operands: "DIR",
    flags: { episode, step: { value: "N", type: "number", help: "Keep the first N steps" }, ...experimentFlags },
  },
  analyze: {
    help: "Read your agents' logs: what went wrong, and where the money went. With no path, it finds them",
    operands: "[PATH...]",
    flags: {
      since: { value: "WHEN", help: "Only from this day or time on, such as 2026-03-01 or 7d" },
      until: { value: "WHEN", help: "Only up to this time, or to the end of this day" },
      project: { value: "DIR", help: "Only conversations in this folder, or in a folder of this name" },
      full: { help: "Print every table, and not only the first screen" },
      rule: {
        value: "TEXT",
        repeats: true,
        help: "Check this instruction, and follow it through compactions. Can be repeated",
      },
      rules: { value: "FILE", help: "The same for each line of a file, or each rule of an AGENTS.md or CLAUDE.md" },
      ...setting("context_budget", { help: "The budgets of the what-if", default: WHAT_IF_BUDGETS.join() }),
      ...setting("prices", { help: "For the what-if, and for models with no list price. With --backend: its model's" }),
      ...setting("backend", { help: "Let a model label the instructions. This sends log text out", default: "none" }),
      ...setting("model", { value: "ID", help: "The model that labels" }),
      ...settings("base_url", "max_cost"),
      "dry-run": { help: "Show what the labels would cost, and send nothing" },
      yes: { help: "Send without asking" },
      ...setting("out", { help: "The folder for the report" }),
      json,
    },
  },
  recompact: {
    help: "Try other ways to compact on your own conversations, and compare what they keep",
    operands: "PATH...",
    flags: {
      ...backendFlags,
      ...setting("backend", { help: "For arms that need a model. This sends log text out", default: "none" }),
      ...setting("strategies", { default: "logged,protected,pinned,latest; with a backend logged,compact,protected" }),
      ...settings("summary_model", "plugins"),
      ...setting("runs", { default: 1 }),
      ...setting("context_budget", { help: "Where to cut if the agent never compacted", default: CASE_BUDGET }),
      ...setting("context_window"),
      "next-step": { help: "Let the model take the next step from each context, and grade it" },
      ...runFlags,
      ...setting("primary_metric", { help: "What decides: words_kept, obeyed_rate, cost", default: "words_kept" }),
      ...settings("within_task", "margin"),
      gate: { help: "Exit with 3 if an arm loses a saved instruction or is worse, and 4 if it is inconclusive" },
      save: { value: "DIR", help: "Only write the cases, as files that you can edit and commit" },
      incident: { value: "N", type: "number", help: "With --save and one log: only its Nth incident" },
      resume: { value: "DIR", help: "Go on with a stopped run" },
      "dry-run": { help: "Show what it would cost, and send nothing" },
      yes: { help: "Send without asking" },
      json,
    },
  },
  protect: {
    help: "Give your agent your own messages back after each compaction: claude-code, codex, pi, opencode, qwen-code",
    operands: "[AGENT...]",
    flags: {
      global: { help: "For all your projects" },
      project: { value: "DIR", help: "The project", default: "the current folder" },
      remove: { help: "Take it out again" },
      check: { help: "Say whether it is installed, and whether it ran after the last compaction" },
      preview: { value: "LOG", help: "Print the text that a compaction of this conversation would restore now" },
      "dry-run": { help: "Show the change, and make none" },
      yes: { help: "Make the change without asking" },
    },
  },
  record: {
    help: "Run a program with its model calls recorded, and report their cost, cache breaks and compactions",
    operands: "-- COMMAND",
    flags: {
      ...settings("backend", "base_url", "prices", "stall_timeout"),
      ...setting("max_cost", { default: "no limit" }),
      ...setting("max_tokens"),
      ...setting("out", { help: "The folder for the results" }),
      json,
    },
  },
  agent: {
    help: "Work on the current folder: on one request, or else in a conversation",
    operands: "[REQUEST]",
    flags: {
      ...backendFlags,
      ...setting("summary_model"),
      arm: { value: "NAME", help: "A strategy, or an arm of the config", default: `its first, else ${AGENT_ARM}` },
      ...setting("context_budget", { type: "number", help: "When to compact", default: AGENT_BUDGET }),
      ...setting("max_steps"),
      ...setting("plugins", { help: "Plugin folders" }),
      ...settings("prices", "max_cost", "max_tokens"),
      yes: { help: "Write without asking" },
      list: { help: "Show this folder's conversations" },
      resume: { value: "ID", help: 'Go on with a conversation: its number, or "last"' },
      branch: { value: "TURN", type: "number", help: "With --resume: go on from that turn, in a new conversation" },
      "allow-secrets": { value: "LIST", help: "Secret files, such as .env.test, that the model may see and change" },
      network: { ...network, help: "all: let commands use the network" },
      ...setting("image", { help: "Run commands in this container image" }),
    },
  },
  init: {
    help: "Write a task or a plugin that runs at once, or make tasks from a repository",
    operands: "[DIR]",
    flags: {
      "plugin": { help: "Write a plugin" },
      "from-repo": { value: "PATH", help: "Start from this git repository, and collect its test names" },
      "mine": { value: "N", type: "number", help: "Make up to N tasks from its newest commits. Run it again to go on" },
      "chain": { value: "K", type: "number", help: "Make each task a conversation of K commits, with generated rules" },
      "rules": { value: "FILE", help: "Add your own rules: an AGENTS.md, plain sentences, or YAML constraints" },
      "swe-bench": { value: "FILE", help: "Make a task of each instance, with --from-repo or --image" },
      "commit": { value: "REV", help: "The starting commit (default: HEAD, or the one before --fix)" },
      "fix": { value: "REV", help: "A commit that does the work: it gives the solution and the tests" },
      "prompt": { value: "TEXT", help: "The request (default: the message of --fix, and the names its tests need)" },
      "setup": { value: "COMMAND", help: "Installs dependencies into /deps (default: pip, npm, pnpm or yarn)" },
      "test": { value: "COMMAND", help: "Runs the tests, and writes $REPORT (default: pytest, node, jest or vitest)" },
      "allow-secrets": {
        value: "LIST",
        help: "Secret files of the repository, such as .env.test, that the tasks keep",
      },
      network,
      "image": { value: "NAME", help: "Use this container image, not the system sandbox" },
    },
  },
  doctor: {
    help: "Check a backend in five calls, before spending on it",
    flags: {
      ...backendFlags,
      ...setting("max_attempts", { default: DOCTOR_ATTEMPTS }),
      ...setting("context_budget", { type: "number", help: "The prompt that it must take whole" }),
      json,
    },
  },
  verify: {
    help: "Test the verifier, and audit tasks",
    flags: {
      tasks: { value: "LIST", help: "Audit these tasks, in place of the self-test and the built-in ones" },
      ...setting("skip"),
      ...sandboxFlags,
      json,
    },
  },
} as const satisfies Record<string, CommandSpec>;

export type CommandName = keyof typeof COMMANDS;

/** The command that `args` name, which may be unknown, and the words after it. */
export function commandLine(args: readonly string[]): { name: string; isNamed: boolean; rest: readonly string[] } {
  const [first] = args;
  if (first === undefined || first.startsWith("-")) return { name: "experiment", isNamed: false, rest: args };
  return { name: first.toLowerCase().replace(/^analyse$/, "analyze"), isNamed: true, rest: args.slice(1) };
}
