/**
 * Builds dist/harnesslab: one bundle with the built-in tasks inside, and the permissions of the `harnesslab` task in
 * deno.json, plus any in HARNESSLAB_ALLOW. With --offline, an old Deno that needs no download compiles the same bundle.
 */
import { resolve } from "node:path";
import config from "../deno.json" with { type: "json" };
import { statOf } from "../harness/sandbox/files.ts";
import { builtInFiles, builtInIds } from "../harness/task/built_in.ts";
import type { Pack } from "../harness/task/pack.ts";
import { condaProgram, fail, run } from "./programs.ts";

/** The last release whose own executable can serve as the runtime of a compiled program. */
const OFFLINE_DENO = "1.41.0";
const BUILD = "dist/build";

function pack(): Pack {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  return Object.fromEntries(
    builtInIds().map((
      id,
    ) => [id, Object.fromEntries([...builtInFiles(id)].map(([p, f]) => [p, decoder.decode(f.bytes)]))]),
  );
}

async function bundle(entry: string, output: string): Promise<void> {
  // Without these two flags, the binary asks to read the folder where it was built.
  const flags = ["--platform", "browser", "--external", "node:*"];
  const { ok, log } = await run(Deno.execPath(), [
    "bundle",
    "-q",
    "--config",
    "deno.json",
    ...flags,
    "-o",
    output,
    entry,
  ]);
  if (!ok) fail(`Cannot bundle ${entry}:\n${log}`);
  // Bundled CommonJS packages load Node's built-ins through a global `require`, which a module does not have.
  const code = Deno.readTextFileSync(output);
  const names = [...new Set([...code.matchAll(/__require\("(node:[\w/]+)"\)/g)].map(([, name]) => name))];
  const imports = names.map((name, index) => `import __builtIn${index} from "${name}";\n`).join("");
  const table = names.map((name, index) => `"${name}": __builtIn${index}`).join(", ");
  Deno.writeTextFileSync(output, `${imports}globalThis.require = (name) => ({ ${table} })[name];\n${code}`);
}

/** The binary reads no checkout, and its bundle of the YAML parser reads no variables. */
function permissions(): string[] {
  const own = config.tasks.harnesslab.split(" ").filter((flag) =>
    /^--(allow-|v8-flags)/.test(flag) && !flag.includes("$ROOT")
  );
  const all = [...own, ...(Deno.env.get("HARNESSLAB_ALLOW") ?? "").split(/\s+/).filter(Boolean)];
  // The old Deno refuses a flag that is given twice.
  const lists = Map.groupBy(all, (flag) => flag.split("=")[0]!);
  return [...lists].map(([name, flags]) =>
    flags.includes(name) ? name : `${name}=${flags.map((flag) => flag.slice(name.length + 1)).join(",")}`
  );
}

const offline = Deno.args.includes("--offline");
const output = Deno.args.find((arg) => arg.startsWith("--output="))?.slice("--output=".length) ?? "dist/harnesslab";
Deno.mkdirSync(BUILD, { recursive: true });
Deno.writeTextFileSync(
  `${BUILD}/entry.ts`,
  `import { Buffer } from "node:buffer";
import { main } from "../../harness/cli/main.ts";
import { usePack } from "../../harness/task/pack.ts";
// The old Deno has no global Buffer, and no --ignore-env for the variables that the SDKs look for.
globalThis.Buffer = Buffer;
const variable = Deno.env.get;
Deno.env.get = (name) => Deno.permissions.querySync({ name: "env", variable: name }).state === "granted" ? variable(name) : undefined;
usePack(() => JSON.parse(${JSON.stringify(JSON.stringify(pack()))}));
Deno.exit(await main(Deno.args));`,
);
await bundle(`${BUILD}/entry.ts`, `${BUILD}/main.js`);
await bundle("harness/sandbox/embedded/worker.ts", `${BUILD}/worker.js`);

const deno = offline ? await condaProgram("deno", `deno=${OFFLINE_DENO}`) : Deno.execPath();
const flags = ["-q", "--no-check", "--no-config", "--no-lock", "--no-prompt", ...permissions()];
// File locks were unstable in the old Deno, and it has no --ignore-env.
flags.push(offline ? "--unstable-fs" : "--ignore-env");
const files = ["--include", `${BUILD}/worker.js`, "--output", output, `${BUILD}/main.js`];
const { ok, log } = await run(deno, ["compile", ...flags, ...files], offline ? { DENORT_BIN: resolve(deno) } : {});
if (!ok && !offline && /denort|download|dl\.deno\.land/i.test(log)) {
  fail("Deno could not download the runtime that it compiles into a binary.\nUse: deno task compile:offline");
}
if (!ok) fail(`Cannot compile:\n${log}`);
const written = statOf(output) ? output : `${output}.exe`;
// The old Deno leaves it writable by everyone.
if (Deno.build.os !== "windows") Deno.chmodSync(written, 0o755);
console.log(`Wrote ${written}`);
