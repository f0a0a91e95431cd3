/** What every install is made of: the program as plain JavaScript with the built-in tasks inside. */
import { join } from "node:path";
import type { Install } from "../harness/cli/scope.ts";
import { allHookCode } from "../harness/compaction/install/hook_code.ts";
import { entriesOf, removeFolder, statOf } from "../harness/sandbox/files.ts";
import { builtInFiles, builtInIds } from "../harness/task/built_in.ts";
import type { Pack } from "../harness/task/pack.ts";
import { fail, run } from "./programs.ts";

export const SOURCES = "dist/sources";
/** The bundle needs no settings and no packages, and must not pick up those of the folder that it runs in. */
export const SELF_CONTAINED = ["-q", "--no-config", "--no-lock", "--no-prompt"];
/** For `deno run`. Without the last flag, Deno parses every chunk before it starts. */
export const RUN_FLAGS = [
  ...SELF_CONTAINED,
  "--no-remote",
  "--no-npm",
  "--ignore-env",
  "--unstable-lazy-dynamic-imports",
];

/** Replaces `folder` with main.js, its workers and the chunks that main.js loads when it needs them. */
export async function bundle(folder: string, install: Install): Promise<void> {
  if (statOf(folder)) removeFolder(folder);
  Deno.mkdirSync(SOURCES, { recursive: true });
  const packs = { tasks: JSON.stringify(pack()), hookCode: JSON.stringify(allHookCode()) };
  Deno.writeTextFileSync(
    `${SOURCES}/setup.ts`,
    `import { setUp } from "../../scripts/bundle_setup.ts";
setUp(${JSON.stringify(install)}, ${JSON.stringify(packs)});`,
  );
  Deno.writeTextFileSync(
    `${SOURCES}/main.ts`,
    `import { main } from "../../harness/cli/main.ts";
import { helpOrVersion } from "../../harness/cli/help.ts";
const { args } = Deno;
if (!helpOrVersion(args)) await import("./setup.ts");
Deno.exit(await main(args));`,
  );
  // This one goes alone: Deno's first bundle unpacks esbuild, and fails if another is doing so too.
  await denoBundle(`${SOURCES}/main.ts`, ["--code-splitting", "--outdir", folder]);
  await Promise.all([
    denoBundle("harness/sandbox/embedded/worker.ts", ["-o", join(folder, "worker.js")]),
    denoBundle("harness/analysis/log_worker.ts", ["-o", join(folder, "log_worker.js")]),
  ]);
  for (const { name } of entriesOf(folder)) importBuiltIns(join(folder, name));
}

export async function denoBundle(entry: string, output: readonly string[]): Promise<void> {
  // Without these two flags, the bundle asks to read the folder where it was built.
  const flags = ["--platform", "browser", "--external", "node:*"];
  const { ok, log } = await run(Deno.execPath(), ["bundle", "-q", "--config", "deno.json", ...flags, ...output, entry]);
  if (!ok) fail(`Cannot bundle ${entry}:\n${log}`);
}

function pack(): Pack {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  return Object.fromEntries(
    builtInIds().map((
      id,
    ) => [id, Object.fromEntries([...builtInFiles(id)].map(([p, f]) => [p, decoder.decode(f.bytes)]))]),
  );
}

/** Bundled CommonJS packages load Node's built-ins through `require`, which a module does not have. */
export function importBuiltIns(path: string): void {
  const imports: string[] = [];
  const code = Deno.readTextFileSync(path).replace(/__require\("(node:[\w/]+)"\)/g, (_, name: string) => {
    const binding = `__builtIn${imports.length}`;
    imports.push(`import ${binding} from "${name}";\n`);
    return binding;
  });
  if (imports.length > 0) Deno.writeTextFileSync(path, imports.join("") + code);
}
