/** `protect: true`: the files of `harnesslab protect --global`, in the agent's home. */
import { PROTECTED_AGENTS } from "../../compaction/install/agents.ts";
import { hookFiles } from "../../compaction/install/files.ts";
import { withHook } from "../../compaction/install/settings.ts";
import { agentFolders } from "../../trajectory/sources/agent_folders.ts";
import type { ExternalAgent } from "./agent.ts";

/** The Node that each of these presets installs. */
const RUNTIME = { kind: "node", path: "/agent-deps/node" } as const;

type Texts = Record<string, string>;

/** By their paths in `home`. The settings are part of `config`, since the arm may have settings of its own there. */
export function protectFiles({ preset, config = {} }: ExternalAgent, home: string): { files: Texts; config: Texts } {
  const root = agentFolders((name) => name === "HOME" ? home : undefined)[preset!]!.settings;
  const inHome = (path: string): string => `${root}/${path}`.slice(home.length + 1);
  const { files, entry } = hookFiles(preset!, { root, runtime: RUNTIME });
  const name = inHome(PROTECTED_AGENTS[preset!]!.hook?.global ?? "");
  return {
    files: Object.fromEntries(Object.entries(files).map(([path, text]) => [inHome(path), text])),
    config: { ...config, ...entry && { [name]: withHook({ name, text: config[name] ?? "{}" }, entry).text } },
  };
}
