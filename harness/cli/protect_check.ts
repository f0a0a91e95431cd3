/** `protect --check`: whether it is installed, and whether it ran. */
import type { Runtime } from "../compaction/install/files.ts";
import type { Installation } from "../compaction/install/installation.ts";
import { type LastRun, lastRun } from "../compaction/last_run.ts";
import { shellWord } from "../sandbox/shell.ts";
import { localTime } from "../text/format.ts";
import { COMMAND } from "./scope.ts";

/** `global` and `logs` are missing if they are outside our permissions. */
export interface AgentPlaces {
  readonly inProject: Installation;
  readonly global: Installation | undefined;
  readonly logs: readonly string[] | undefined;
}

interface CheckOptions {
  readonly project: string;
  readonly isGlobal: boolean;
  readonly runtime: Runtime;
  readonly signal: AbortSignal;
}

interface Checked {
  readonly text: string;
  readonly isWell: boolean;
}

export async function check(agents: readonly AgentPlaces[], options: CheckOptions): Promise<Checked> {
  const results: Checked[] = [];
  for (const places of agents) results.push(await checkAgent(places, options));
  return { text: results.map(({ text }) => text).join("\n"), isWell: results.every(({ isWell }) => isWell) };
}

async function checkAgent({ inProject, global, logs }: AgentPlaces, options: CheckOptions): Promise<Checked> {
  const { project, isGlobal, runtime, signal } = options;
  const { agent, name } = inProject;
  const [installed, second] = [...new Set([isGlobal ? global : inProject, global])].filter((one) => one?.isThere);
  const install = `${COMMAND} protect ${name}${installed?.place.isGlobal ?? isGlobal ? " --global" : ""}`;
  if (!installed) return { text: `${agent.title}: not installed. To install it, run: ${install}`, isWell: false };

  const isCurrent = installed.toInstall(runtime) === undefined;
  const canTell = logs && !agent.hidesHooks;
  const run = canTell ? await lastRun(logs, { project: isGlobal ? undefined : project, signal }) : undefined;
  const isOlder = run?.at !== undefined && run.at < (installed.installedAt ?? 0);
  const fromHome = `cd ~ && ${COMMAND} protect --check --project ${shellWord(project)}`;
  const lines = [
    !isCurrent && `Its files or paths are not those of this harnesslab. To renew them, run: ${install}`,
    second && agent.hook && `It is also installed for all your projects. Run: ${install} --remove`,
    canTell && describeRun(run, { isOlder }),
    agent.hidesHooks && `${agent.title} does not log what a hook adds, so its logs cannot tell whether it ran.`,
    !logs && !agent.hidesHooks && `Its logs are outside harnesslab's permissions. To see whether it ran: ${fromHome}`,
    ...run?.result === "restored" ? [] : [...agent.notes, ...installed.place.isGlobal ? [] : agent.projectNotes],
  ];
  const title = `${agent.title}: installed ${installed.place.isGlobal ? "for all your projects" : "in this project"}.`;
  return {
    text: [title, ...lines.filter(Boolean)].join("\n  "),
    isWell: isCurrent && (run?.result !== "missing" || isOlder),
  };
}

function describeRun(run: LastRun | undefined, { isOlder }: { isOlder: boolean }): string {
  if (!run) return "Its logs have no compaction yet, so it has had nothing to do.";
  const time = run.at === undefined ? "" : ` (${localTime(run.at)})`;
  const last = `the last compaction${time}, in ${run.log}`;
  if (run.result === "restored") return `It ran after ${last}`;
  if (isOlder) return `It has not run yet: it was installed after ${last}`;
  if (run.result === "needless") return `There was nothing to restore after ${last}`;
  return run.result === "waiting" ? `The agent has taken no step since ${last}` : `It did not run after ${last}`;
}
