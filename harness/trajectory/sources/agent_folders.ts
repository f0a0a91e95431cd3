/** Where each agent keeps a user's settings and logs. It imports nothing of ours, since the launchers load it too. */
import { join, resolve } from "node:path";

export type Variables = (name: string) => string | undefined;

export interface AgentFolders {
  readonly settings: string;
  /** Folders, or a database. */
  readonly logs: readonly string[];
}

/** By the name of the agent's log format. Empty if there is no home folder. */
export function agentFolders(variable: Variables): Readonly<Record<string, AgentFolders>> {
  const home = variable("HOME") || variable("USERPROFILE");
  if (!home) return {};
  const whole = (path: string): string => resolve(path.replace(/^~(?=$|[/\\])/, () => home));
  return Object.fromEntries(
    Object.entries(foldersAsTyped(variable)).map(([agent, { settings, logs }]) => [
      agent,
      { settings: whole(settings), logs: logs.map(whole) },
    ]),
  );
}

/** The same for a reader, with `~` for the home folder. */
export function foldersAsTyped(variable: Variables): Readonly<Record<string, AgentFolders>> {
  const folder = (name: string, usual: string): string => variable(name) || usual;
  const config = folder("XDG_CONFIG_HOME", "~/.config");
  const claude = folder("CLAUDE_CONFIG_DIR", "~/.claude");
  const codex = folder("CODEX_HOME", "~/.codex");
  const pi = folder("PI_CODING_AGENT_DIR", "~/.pi/agent");
  const opencodeStore = join(folder("XDG_DATA_HOME", "~/.local/share"), "opencode", "opencode.db");
  const gemini = join(folder("GEMINI_CLI_HOME", "~"), ".gemini");
  const qwen = folder("QWEN_HOME", "~/.qwen");
  return {
    "claude-code": { settings: claude, logs: [join(claude, "projects")] },
    codex: { settings: codex, logs: [join(codex, "sessions"), join(codex, "archived_sessions")] },
    pi: { settings: pi, logs: [folder("PI_CODING_AGENT_SESSION_DIR", join(pi, "sessions"))] },
    opencode: { settings: join(config, "opencode"), logs: [opencodeStore] },
    "gemini-cli": { settings: gemini, logs: [join(gemini, "tmp")] },
    "qwen-code": { settings: qwen, logs: [join(folder("QWEN_RUNTIME_DIR", qwen), "projects")] },
  };
}

export function usualLogPaths(variable: Variables): string[] {
  return Object.values(agentFolders(variable)).flatMap(({ logs }) => logs);
}
