/** The agents that `protect` can be installed in. It imports nothing of ours, since the launchers load it too. */

export interface ProtectedAgent {
  readonly title: string;
  readonly program: string;
  /** Its folder in a project. The paths below start there, or in the user's own folder for it. */
  readonly projectFolder: string;
  /** Holds the code that we install. */
  readonly folder: string;
  /** For an agent that runs a `SessionStart` hook: its settings files, and our entry there. */
  readonly hook?: {
    readonly project: string;
    readonly global: string;
    readonly matcher: string;
    readonly fields?: Readonly<Record<string, unknown>>;
  };
  /** For an agent that loads code: the file that it finds. */
  readonly loader?: string;
  /** It does not log what a hook added. */
  readonly hidesHooks?: boolean;
  /** What the user must know or do, wherever it is installed, and if it is in a project. */
  readonly notes: readonly string[];
  readonly projectNotes: readonly string[];
}

export const PROTECTED_AGENTS: Readonly<Record<string, ProtectedAgent>> = {
  "claude-code": {
    title: "Claude Code",
    program: "claude",
    projectFolder: ".claude",
    folder: "harnesslab",
    hook: { project: "settings.local.json", global: "settings.json", matcher: "compact" },
    notes: [],
    projectNotes: [],
  },
  codex: {
    title: "Codex",
    program: "codex",
    projectFolder: ".codex",
    folder: "harnesslab",
    // The limit is in tokens. Its default would cut a text that is not in Latin letters.
    hook: { project: "hooks.json", global: "hooks.json", matcher: "compact", fields: { additionalContextLimit: 8000 } },
    notes: [
      "Codex runs a hook only after you trust it: type /hooks in Codex.",
      "On OpenAI, Codex already keeps your messages, so this adds little there.",
    ],
    projectNotes: ["You must also trust this project in Codex."],
  },
  pi: {
    title: "pi",
    program: "pi",
    projectFolder: ".pi",
    folder: "extensions/harnesslab",
    loader: "extensions/harnesslab/index.js",
    notes: [],
    projectNotes: ["pi loads a project's extensions only after you trust the project: type /trust in pi."],
  },
  opencode: {
    title: "opencode",
    program: "opencode",
    projectFolder: ".opencode",
    folder: "plugins/harnesslab",
    loader: "plugins/harnesslab.js",
    notes: ["With --pure, opencode loads no plugin."],
    projectNotes: [],
  },
  "qwen-code": {
    title: "Qwen Code",
    program: "qwen",
    projectFolder: ".qwen",
    folder: "harnesslab",
    hook: { project: "settings.json", global: "settings.json", matcher: "compact|resume" },
    hidesHooks: true,
    notes: [
      "Qwen Code does not wait for this hook, so its first request after an automatic compaction can lack the text.",
    ],
    projectNotes: ["If you use its folder trust, you must trust this project in Qwen Code."],
  },
};
