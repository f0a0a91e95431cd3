import { join, relative, resolve } from "node:path";
import { createPatch } from "diff";
import { PROTECTED_AGENTS } from "../compaction/install/agents.ts";
import type { Runtime } from "../compaction/install/files.ts";
import { type Change, Installation } from "../compaction/install/installation.ts";
import { pickName, UsageError } from "../input/errors.ts";
import { inert } from "../report/blocks.ts";
import { statOf } from "../sandbox/files.ts";
import { mayUse } from "../sandbox/permissions.ts";
import { execute, hostVariable } from "../sandbox/programs.ts";
import { type AgentFolders, agentFolders } from "../trajectory/sources/agent_folders.ts";
import type { Invocation } from "./arguments.ts";
import { agrees, write } from "./output.ts";
import { type AgentPlaces, check } from "./protect_check.ts";
import { preview } from "./protect_preview.ts";
import { COMMAND, isBinary, narrowScope } from "./scope.ts";

const NAMES = Object.keys(PROTECTED_AGENTS);

export async function run({ values, operands, signal }: Invocation): Promise<number> {
  const modes = ["preview", "check", "remove"].filter((name) => name in values);
  if (modes.length > 1) throw new UsageError(`Give only one of --${modes.join(" and --")}`);
  const folders = agentFolders(hostVariable);
  const runtime: Runtime = { kind: isBinary() ? "binary" : "deno", path: Deno.execPath() };
  narrowScope({ programs: ["sh"] });
  if (values.preview) {
    print(await preview(String(values.preview)));
    return 0;
  }
  const project = resolve(String(values.project ?? "."));
  if (!statOf(project)?.isDirectory) throw new UsageError(`${project}: no such folder. Check --project`);
  const named = operands.flatMap((word) => word.split(",")).map(agentNamed);
  const agents = [...new Set(named.length > 0 ? named : NAMES)].map((name) => placesOf(name, project, folders[name]));
  const isGlobal = values.global === true;
  if (isGlobal) agents.forEach(requireHome);
  const chosen = named.length > 0 || values.remove ? agents : await agentsInUse(agents);
  if (values.check) {
    const { text, isWell } = await check(chosen, { project, isGlobal, runtime, signal });
    print(text);
    return isWell ? 0 : 1;
  }
  return change(chosen, { runtime, values });
}

/** People also name an agent by its command, such as `claude`. */
function agentNamed(word: string): string {
  return NAMES.find((name) => PROTECTED_AGENTS[name]!.program === word.toLowerCase()) ?? pickName(NAMES, word, "agent");
}

function placesOf(name: string, project: string, folders: AgentFolders | undefined): AgentPlaces {
  const root = join(project, PROTECTED_AGENTS[name]!.projectFolder);
  const own = folders && new Installation(name, { root: folders.settings, isGlobal: true });
  const global = own && mayUse(own.folder, "read") ? own : undefined;
  return {
    // In the home folder the two are one folder.
    inProject: global?.place.root === root ? global : new Installation(name, { root, isGlobal: false }),
    global,
    logs: folders?.logs.every((path) => mayUse(path, "read")) ? folders.logs : undefined,
  };
}

function requireHome({ global, inProject }: AgentPlaces): void {
  if (global) return;
  throw new UsageError(
    `Your own folder of ${inProject.agent.title} is outside harnesslab's permissions, or HOME is not set.\n` +
      `Run it from your home folder: cd ~ && ${COMMAND} protect --global`,
  );
}

/** Those that have logs, a folder in the project or a program on the PATH. */
async function agentsInUse(agents: readonly AgentPlaces[]): Promise<AgentPlaces[]> {
  const found: AgentPlaces[] = [];
  for (const places of agents) {
    const { inProject, global, logs = [] } = places;
    const paths = [inProject.place.root, ...logs, ...global ? [global.folder] : []];
    const hasFiles = paths.some((path) => statOf(path));
    if (hasFiles || (await execute("sh", ["-c", `command -v ${inProject.agent.program}`])).ok) found.push(places);
  }
  if (found.length === 0) throw new UsageError(`Found no agent in use. Name one of: ${NAMES.join(", ")}`);
  return found;
}

/** Every change is worked out before any is made, so one settings file that cannot be read stops them all. */
function change(
  agents: readonly AgentPlaces[],
  { runtime, values }: { runtime: Runtime; values: Invocation["values"] },
): number {
  const planned = agents.flatMap(({ global, inProject }) => {
    const installation = values.global ? global! : inProject;
    const { title } = installation.agent;
    if (!values.global && !values.remove && global?.isThere && !inProject.isThere) {
      print(`${title}: is already protected in all your projects.`);
      return [];
    }
    const change = values.remove ? installation.toRemove() : installation.toInstall(runtime);
    if (!change && !values.remove) print(`${title}: is already protected.`);
    return change ? [{ installation, change }] : [];
  });
  if (planned.length === 0) {
    const other = values.global ? "" : " For all your projects, add --global.";
    if (values.remove) print(`It is not installed here, so there is nothing to remove.${other}`);
    return 0;
  }
  for (const { installation, change } of planned) {
    print(`${installation.agent.title}\n${describe(change, { removes: values.remove === true })}`);
  }
  if (values.dry_run) return 0;
  const refusal = "Nothing was changed. To make this change, add --yes";
  if (!agrees("Make this change?", { yes: values.yes, refusal })) return 1;
  for (const { change } of planned) change.apply();
  print(values.remove ? "Removed." : nextSteps(planned.map(({ installation }) => installation)));
  return 0;
}

function describe({ own, settings }: Change, { removes }: { removes: boolean }): string {
  const lines = own.map((path) => `  ${removes ? "Delete" : "Write"} ${shown(path)}`);
  if (settings) {
    const { path, before, after } = settings;
    // No lines around the change, since settings can hold keys.
    const patch = createPatch("", before ?? "", after ?? "", "", "", { context: 0 }).split(/\r?\n/).slice(4);
    lines.push(`  ${before === null ? "Write" : after === null ? "Delete" : "Change"} ${shown(path)}`);
    lines.push(...patch.filter((line) => /^[+-]/.test(line)).map((line) => `    ${line}`));
  }
  return `${lines.join("\n")}\n`;
}

function nextSteps(installations: readonly Installation[]): string {
  const notes = installations.flatMap(({ agent, place }) => [
    ...agent.notes,
    ...place.isGlobal ? [] : agent.projectNotes,
  ]);
  const check = `${COMMAND} protect --check`;
  const lines = [
    "Start your agent again, so that it loads this.",
    ...notes,
    `After its next compaction, run: ${check}`,
  ];
  return `Installed.\n${lines.map((line) => `- ${line}`).join("\n")}`;
}

function shown(path: string): string {
  const inner = relative(".", path);
  return inner.startsWith("..") ? path : inner;
}

function print(text: string): void {
  write(Deno.stdout, `${inert(text)}\n`);
}
