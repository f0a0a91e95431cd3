/** What a launcher adds to the fixed scope: what the command line names. It loads very little. */
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { PROTECTED_AGENTS } from "../compaction/install/agents.ts";
import { portOf } from "../network/ports.ts";
import { agentFolders, usualLogPaths, type Variables } from "../trajectory/sources/agent_folders.ts";
import { FIXED_SCOPE } from "./fixed_scope.ts";
import { commandLine, COMMANDS, type CommandSpec } from "./flags.ts";
import {
  exists,
  type Grants,
  isFile,
  logFile,
  ownerFolder,
  pathsInList,
  realPath,
  resultFolder,
} from "./grant_paths.ts";

/** Where the user typed the command. */
export interface Surroundings {
  readonly cwd: string;
  readonly variable: Variables;
}

interface Typed extends Surroundings {
  readonly values: Readonly<Record<string, unknown>>;
  readonly operands: readonly string[];
}

const PATH_VALUES = ["FILE", "DIR", "PATH"];
const OUTPUT_FLAGS = ["out", "csv", "atif", "save"];

/** What a command needs besides the values of its flags. */
const BY_COMMAND: Readonly<Record<string, (typed: Typed) => Grants>> = {
  report: forReport,
  compare: ({ operands, cwd }) => ({ read: operands.flatMap((list) => pathsInList(list, [cwd])) }),
  regrade: forStoredEpisodes,
  replay: forStoredEpisodes,
  fork: forStoredEpisodes,
  analyze: ({ operands, variable }) => ({ read: operands.length > 0 ? operands : usualLogPaths(variable) }),
  recompact: forRecompact,
  protect: forProtect,
  init: ({ operands }) => ({ write: operands.slice(0, 1) }),
};

/** Deno's flags for what `args` name. The command itself explains a mistake in them. */
export async function grantFlags(args: readonly string[], surroundings: Surroundings): Promise<string[]> {
  const { name, rest } = commandLine(args);
  if (!Object.hasOwn(COMMANDS, name)) return [];
  const { flags }: CommandSpec = COMMANDS[name as keyof typeof COMMANDS];
  const withValues = Object.keys(flags).filter((flag) => flags[flag]!.value);
  const options = Object.fromEntries(withValues.map((flag) => [flag, { type: "string" as const }]));
  const own = rest[0] === "--" && rest[1]?.startsWith("--") ? rest.slice(1) : [...rest];
  const { values, positionals: operands } = parseArgs({ args: own, options, strict: false });
  const { cwd } = surroundings;

  const given = withValues.flatMap((flag) => {
    const text = values[flag];
    return typeof text === "string" ? [{ flag, kind: flags[flag]!.value!, text }] : [];
  });
  const all = [...given.map((value) => forFlag(value, cwd)), BY_COMMAND[name]?.({ values, operands, ...surroundings })];

  const config = given.find(({ flag }) => flag === "config")?.text;
  const resumed = given.find(({ flag, kind }) => flag === "resume" && kind === "DIR")?.text;
  const stored = resumed ?? (BY_COMMAND[name] === forStoredEpisodes ? resultFolder(operands[0] ?? ".") : undefined);
  if (config || stored) {
    const { configGrants, storedGrants } = await import("./file_grants.ts");
    const home = surroundings.variable("HOME") || surroundings.variable("USERPROFILE");
    const place = { cwd, home, typed: given.map(({ flag }) => flag) };
    if (config) all.push(await configGrants(resolve(cwd, config), { ...place, takesOut: "out" in flags }));
    if (stored) all.push(storedGrants(resolve(cwd, stored), place));
  }
  return [...new Set(all.flatMap((grants) => asFlags(grants ?? {}, cwd)))];
}

function forFlag({ flag, kind, text }: { flag: string; kind: string; text: string }, cwd: string): Grants {
  if (flag === "tasks" || flag === "plugins") return { read: pathsInList(text, [cwd]).map(ownerFolder) };
  if (flag === "base-url" || flag === "wiki") return { urls: [text] };
  if (flag === "pass-env") return { variables: text.split(",").map((name) => name.trim()) };
  // For `analyze` it only chooses among conversations.
  if (flag === "project" || !PATH_VALUES.includes(kind)) return {};
  if (flag === "csv" && !exists(resolve(cwd, dirname(text)))) return { write: [dirname(text)] };
  return OUTPUT_FLAGS.includes(flag) || flag === "resume" ? { write: [text] } : { read: [text] };
}

/** One experiment's reports are written in its own folder, unless a flag sends them elsewhere. */
function forReport({ operands, values: { out, csv, atif }, cwd }: Typed): Grants {
  const isInPlace = operands.length === 1 && !out && !csv && !atif;
  const isExperiment = isInPlace && isFile(resolve(cwd, operands[0]!, "experiment.json"));
  return { read: operands, write: isExperiment ? operands : [] };
}

function forStoredEpisodes({ operands }: Typed): Grants {
  return { read: operands.map(resultFolder) };
}

function forRecompact({ operands, cwd }: Typed): Grants {
  return { read: operands.map((path) => logFile(resolve(cwd, path))) };
}

/** An agent's own folder also holds its credentials, so only our files, its hooks and its logs are granted. */
function forProtect({ values, variable }: Typed): Grants {
  const project = typeof values.project === "string" ? values.project : undefined;
  const read = [...project ? [project] : [], ...typeof values.preview === "string" ? [dirname(values.preview)] : []];
  const write: string[] = [];
  for (const [name, { settings, logs }] of Object.entries(agentFolders(variable))) {
    const agent = PROTECTED_AGENTS[name];
    if (!agent) continue;
    const own = [agent.folder, agent.loader ?? agent.hook!.global].map((path) => join(settings, path));
    read.push(...own, ...logs);
    if (values.global) write.push(...own);
    else if (project) write.push(join(project, agent.projectFolder));
  }
  return { read, write: values.check || values["dry-run"] ? [] : write };
}

function asFlags({ read = [], write = [], urls = [], variables = [] }: Grants, cwd: string): string[] {
  const pathFlags = (access: string, paths: readonly string[]): string[] =>
    paths.map((path) => resolve(cwd, path))
      .flatMap((path) => [path, realPath(path)])
      // Deno would take a comma as the start of another path. The command explains that case.
      .filter((path) => !/[,\0]/.test(path))
      .map((path) => `--allow-${access}=${path}`);
  return [
    ...pathFlags("read", [...read, ...write]),
    ...pathFlags("write", write),
    ...urls.flatMap(hostsOf).map((host) => `--allow-net=${host}`),
    ...variables.filter((name) => /^\w+$/.test(name)).map((name) => `--allow-env=${name}`),
  ];
}

/** With the port. A wiki's address stands for one in each language. */
function hostsOf(address: string): string[] {
  const urls = ["en", "zh"].map((language) => address.trim().replace("{language}", language));
  return urls.filter((url) => URL.canParse(url)).flatMap((url) => {
    const { protocol, hostname } = new URL(url);
    // To Deno, a * or a comma would mean more hosts than one.
    const isOneHost = /^([\w-]+(\.[\w-]+)*\.?|\[[\da-f:]+\])$/.test(hostname);
    if (!/^https?:$/.test(protocol) || !isOneHost || FIXED_SCOPE.net.includes(hostname)) return [];
    return [`${hostname}:${portOf(new URL(url))}`];
  });
}
