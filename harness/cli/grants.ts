/** What a launcher adds to the fixed permissions: the paths that a command line names or needs. It loads very little. */
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { PROTECTED_AGENTS } from "../compaction/install/agents.ts";
import { agentFolders, usualLogPaths, type Variables } from "../trajectory/sources/agent_folders.ts";
import { COMMANDS, type CommandSpec } from "./flags.ts";

interface Typed {
  readonly values: Readonly<Record<string, unknown>>;
  readonly positionals: readonly string[];
}

interface Grants {
  readonly read: readonly unknown[];
  readonly write: readonly unknown[];
}

/** Deno's flags cannot name a path with a comma, so the command itself explains that case. */
export function grantFlags([word = "", ...args]: readonly string[], variable: Variables): string[] {
  const name = word.toLowerCase().replace(/^analyse$/, "analyze");
  if (name !== "analyze" && name !== "protect" && name !== "recompact") return [];
  const { flags }: CommandSpec = COMMANDS[name];
  const withValues = Object.keys(flags).filter((flag) => flags[flag]!.value);
  const options = Object.fromEntries(withValues.map((flag) => [flag, { type: "string" as const }]));
  const own = args[0] === "--" && args[1]?.startsWith("--") ? args.slice(1) : args;
  const typed = parseArgs({ args: own, options, strict: false });
  const grants = { analyze: forAnalyze, protect: forProtect, recompact: forRecompact }[name](typed, variable);
  return (["read", "write"] as const).flatMap((access) => {
    const paths = grants[access].filter((path) => typeof path === "string").map((path) => resolve(path));
    return paths.filter((path) => !path.includes(",")).map((path) => `--allow-${access}=${path}`);
  });
}

function forAnalyze({ positionals, values }: Typed, variable: Variables): Grants {
  return { read: [...positionals.length > 0 ? positionals : usualLogPaths(variable), values.rules], write: [] };
}

/** A run that is resumed reads the paths that were typed when it began. */
function forRecompact({ positionals, values: { resume, save } }: Typed): Grants {
  const logs = positionals.map((path) => existsSync(path) ? path : path.replace(/#[^#]*$/, ""));
  const planFile = join(String(resume), "experiment.json");
  if (!resume || !existsSync(planFile)) return { read: [...logs, save], write: [save] };
  try {
    const { settings, started_in } = JSON.parse(readFileSync(planFile, "utf8"));
    return { read: settings.tasks.map((path: string) => resolve(String(resume), started_in, path)), write: [] };
  } catch {
    // The command itself explains a damaged file.
    return { read: [], write: [] };
  }
}

/** An agent's own folder also holds its credentials, so only our files, its hooks and its logs are granted. */
function forProtect({ values }: Typed, variable: Variables): Grants {
  const read = [values.project, typeof values.preview === "string" && dirname(values.preview)];
  const write: unknown[] = [];
  for (const [name, { settings, logs }] of Object.entries(agentFolders(variable))) {
    const agent = PROTECTED_AGENTS[name];
    if (!agent) continue;
    const own = [agent.folder, agent.loader ?? agent.hook!.global].map((path) => join(settings, path));
    read.push(...own, ...logs);
    if (values.global) write.push(...own);
    else if (typeof values.project === "string") write.push(join(values.project, agent.projectFolder));
  }
  return { read, write: values.check || values["dry-run"] ? [] : write };
}
