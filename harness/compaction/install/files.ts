/** What an install of `protect` consists of, for the command and for an experiment's sandbox alike. */
import { posix } from "node:path";
import { quoted } from "../../sandbox/shell.ts";
import { PROTECTED_AGENTS } from "./agents.ts";
import { entryPath, hookCode } from "./hook_code.ts";
import type { HookEntry } from "./settings.ts";

/** What runs the hook. `binary` is harnesslab's own. */
export interface Runtime {
  readonly kind: "deno" | "node" | "binary";
  readonly path: string;
}

export interface HookFiles {
  /** By their paths in the agent's folder. */
  readonly files: Readonly<Record<string, string>>;
  /** For the settings of an agent that runs hooks. */
  readonly entry?: HookEntry;
}

const HEADER = "// Written by `harnesslab protect`. Remove it with `harnesslab protect --remove`.\n";
const SECONDS = 20;
/** A small young heap takes a third off the memory for a long log. */
const DENO_FLAGS = "--no-config --no-remote --no-npm --allow-read --v8-flags=--max-semi-space-size=4";

/** `root` is the agent's folder, as the agent will see it. */
export function hookFiles(name: string, { root, runtime }: { root: string; runtime: Runtime }): HookFiles {
  const { folder, hook, loader } = PROTECTED_AGENTS[name]!;
  const entry = hook ? "session_start" : name as "pi" | "opencode";
  const code = hook && runtime.kind === "binary" ? {} : hookCode(entry);
  const files = Object.fromEntries(Object.entries(code).map(([path, text]) => [`${folder}/${path}`, text]));
  files[`${folder}/.gitignore`] = "*\n";
  if (!hook) {
    const path = `./${posix.relative(posix.dirname(loader!), `${folder}/${entryPath(entry)}`)}`;
    const load = `(input) =>\n  import("${path}").then((code) => code.default(input)).catch(() => ({}));\n`;
    return { files: { ...files, [loader!]: `${HEADER}export default ${load}` } };
  }
  const script = `${folder}/restore.mjs`;
  if (runtime.kind !== "binary") {
    files[script] = `${HEADER}import { runHook } from "./${entryPath(entry)}";\nawait runHook("${name}");\n`;
  }
  const command = `${commandFor(runtime, { script: `${root}/${script}`, name })} 2>/dev/null || true`;
  return {
    files,
    entry: { matcher: hook.matcher, hook: { type: "command", command, timeout: SECONDS, ...hook.fields } },
  };
}

/** Deno and the binary run it with no right but to read. The binary may read only below the folder that it starts in. */
function commandFor({ kind, path }: Runtime, { script, name }: { script: string; name: string }): string {
  if (kind === "binary") return `cd / && ${quoted(path)} protect --hook ${name}`;
  if (kind === "node") return `${quoted(path)} ${quoted(script)}`;
  return `DENO_NO_UPDATE_CHECK=1 ${quoted(path)} run ${DENO_FLAGS} ${quoted(script)}`;
}
