/** Runs an agent's command in the task's sandbox, with a home of its own and no way out but the relay. */
import { join, posix } from "node:path";
import relay from "./relay.pl" with { type: "text" };
import { UsageError } from "../../input/errors.ts";
import { DEFAULT_LIMITS, DEPS, DEPS_PATH, type Environment } from "../../sandbox/environment.ts";
import { filesOf, removeFolder, writeFiles } from "../../sandbox/files.ts";
import { dependencyMounts } from "../../sandbox/sandboxes.ts";
import { type CommandResult, type Mount, quoted, type Shell, type Streams } from "../../sandbox/shell.ts";
import type { Workspace } from "../../sandbox/workspace.ts";
import { Snapshot } from "../../sandbox/workspace_copy.ts";
import { filledIn, mountsOf } from "../../task/environment.ts";
import { gatewayVariables } from "../gateway/server.ts";
import type { RunContext } from "../run_context.ts";
import type { ExternalAgent } from "./agent.ts";
import { inspectFiles } from "./agent_files.ts";

export interface AgentSandbox {
  /** Writes the agent's standing instructions into the file that it reads them from. Only before the first `run`. */
  instruct(text: string): void;
  run(turn: { number: number; prompt: string; streams: Streams }, signal: AbortSignal): Promise<CommandResult>;
  /** Takes in what the running agent has changed in the workspace so far. */
  rescan(): Promise<void>;
  remove(): void;
}

export interface AgentPlace {
  readonly arm: string;
  /** The task's. A task with none runs in the `system` sandbox. */
  readonly environment: Environment | undefined;
  readonly context: RunContext;
}

const GATEWAY = "http://127.0.0.1:8787";
const HOME = "/home/agent";
/** Holds the relay and the turn. */
const OURS = "/harnesslab";
/** For a setup that must not take the place of a task's. */
const AGENT_DEPS = "/agent-deps";
const PLAIN_ENVIRONMENT: Environment = { ...DEFAULT_LIMITS, env: {}, mounts: [] };

export async function agentSandbox(
  agent: ExternalAgent,
  { workspace, variables, ...place }: AgentPlace & {
    workspace: Workspace;
    variables: Readonly<Record<string, string>>;
  },
): Promise<AgentSandbox> {
  const { shell, mounts, env: { PATH, ...env } } = await installAgent(agent, place);
  const root = join(place.context.folder, crypto.randomUUID());
  const home = join(root, "home");
  const ours = join(root, "ours");
  Deno.mkdirSync(home, { recursive: true });
  writeFiles(ours, filesOf({ "relay.pl": relay }));
  const { files, config } = agent.protect
    ? (await import("./protect.ts")).protectFiles(agent, HOME)
    : { files: {}, config: agent.config };
  writeFiles(home, filesOf(files));
  const snapshot = new Snapshot(workspace, { shell, sandboxes: place.context.sandboxes });
  let hasRun = false;
  const start = `${
    PATH ? `PATH=${quoted(PATH)}:$PATH; ` : ""
  }exec perl ${OURS}/relay.pl ${OURS}/prompt "$(command -v bash || echo sh)" ${OURS}/command`;
  return {
    instruct(text) {
      if (hasRun) throw new Error("Cannot write into the home of an agent that has run: it may have left links there");
      writeFiles(home, filesOf({ [agent.instructions!]: `${text}\n` }));
    },
    run({ number, prompt, streams }, signal) {
      hasRun = true;
      const command = number === 1 ? configWriter(config) + agent.command : agent.later_command ?? agent.command;
      writeFiles(ours, filesOf({ prompt, command }));
      return snapshot.running((folder) =>
        shell({
          script: start,
          workspace: folder,
          mounts: [...mounts, { source: home, target: HOME, writable: true }, { source: ours, target: OURS }],
          env: { ...env, ...gatewayVariables(GATEWAY, "dummy"), ...variables, HOME, HARNESSLAB_TURN: String(number) },
          seconds: agent.timeout,
          network: false,
          streams,
        }, signal)
      );
    },
    rescan: () => snapshot.rescan(),
    remove() {
      snapshot.remove();
      removeFolder(root);
    },
  };
}

/** Runs the agent's setup, unless that is cached. Gives the task's shell, and what the agent adds to it. */
export async function installAgent(
  agent: ExternalAgent,
  { arm, environment = PLAIN_ENVIRONMENT, context: { sandboxes } }: AgentPlace,
): Promise<{ shell: Shell; mounts: Mount[]; env: Record<string, string> }> {
  const place = `The arm "${arm}"`;
  const shell = await sandboxes.shell(environment);
  const env = filledIn(agent.env ?? {}, { passed: sandboxes.options.passed, place });
  const shown = [...mountsOf(agent.mounts ?? [], { folder: ".", place }), ...fileMounts(agent, { arm })];
  const mounts = sandboxes.covers.over(shown);
  if (!agent.setup) return { shell, mounts, env };

  const script = agent.setup.join("\n");
  const target = script.includes(AGENT_DEPS) ? AGENT_DEPS : DEPS;
  if (target === DEPS && environment.setup) {
    throw new UsageError(`A task's setup has ${DEPS}, so the agent's cannot. Install the agent into ${AGENT_DEPS}`);
  }
  // The hash makes the setup run again when the agent's files change.
  const setup = {
    script: agent.files ? `cd /agent # ${agent.files_hash}\n${script}` : script,
    files: new Map(),
    target,
  };
  const deps = await sandboxes.dependencies({
    ...PLAIN_ENVIRONMENT,
    image: environment.image,
    env,
    mounts: shown,
    setup,
  }, `Installing the agent of the arm "${arm}". This happens once in each folder, and can take minutes.`);
  if (target === AGENT_DEPS) return { shell, mounts: [...mounts, { source: deps, target }], env };
  return {
    shell,
    mounts: [...mounts, ...dependencyMounts(deps)],
    env: { ...env, PATH: [env.PATH, DEPS_PATH].filter(Boolean).join(":") },
  };
}

function fileMounts({ files, files_hash }: ExternalAgent, { arm }: { arm: string }): Mount[] {
  if (!files) return [];
  const { source, hash } = inspectFiles(files, { arm });
  if (hash !== files_hash) {
    throw new UsageError(`The files in ${files} have changed since the experiment began. Restore them, or start anew`);
  }
  return [{ source, target: "/agent" }];
}

/** Here-documents, so that the shell fills in the variables. */
function configWriter(config: ExternalAgent["config"] = {}): string {
  const writer = ([path, content]: [string, string]): string =>
    `mkdir -p ~/${posix.dirname(path)} && cat > ~/${path} <<HARNESSLAB_END\n${content.trimEnd()}\nHARNESSLAB_END\n`;
  return Object.entries(config).map(writer).join("");
}
