/**
 * Builds dist/harnesslab, with the fixed scope, plus any in HARNESSLAB_ALLOW.
 * With --offline, an old Deno that needs no download compiles the same bundle.
 */
import { resolve } from "node:path";
import { scopeFlags } from "../harness/cli/fixed_scope.ts";
import { statOf } from "../harness/sandbox/files.ts";
import { bundle, SELF_CONTAINED } from "./bundle.ts";
import { optionsOf } from "./options.ts";
import { condaProgram, fail, run } from "./programs.ts";

/** The last release whose own executable can serve as the runtime of a compiled program. */
const OFFLINE_DENO = "1.41.0";
const BUILD = "dist/build";

const { offline, target, output = target ? `dist/harnesslab-${target}` : "dist/harnesslab" } = optionsOf({
  offline: { type: "boolean" },
  target: { type: "string" },
  output: { type: "string" },
});
if (offline && target) fail("The offline build is only for this machine.\nUse: deno task compile --target=...");
const allowed = Deno.env.get("HARNESSLAB_ALLOW") ?? "";
await bundle(BUILD, { kind: "binary", allowed });

const deno = offline ? await condaProgram("deno", `deno=${OFFLINE_DENO}`) : Deno.execPath();
const flags = [
  ...SELF_CONTAINED,
  "--no-check",
  ...eachOnce(scopeFlags(allowed)),
  ...target ? ["--target", target] : [],
];
// File locks and HTTP clients were unstable in the old Deno, and it has no --ignore-env.
flags.push(...offline ? ["--unstable-fs", "--unstable-http"] : ["--ignore-env"]);
const workers = ["worker.js", "log_worker.js"].flatMap((name) => ["--include", `${BUILD}/${name}`]);
const files = [...workers, "--output", output, `${BUILD}/main.js`];
const env = { DENO_NO_PACKAGE_JSON: "1", ...offline && { DENORT_BIN: resolve(deno) } };
const { ok, log } = await run(deno, ["compile", ...flags, ...files], env);
if (!ok && !offline && /denort|download|dl\.deno\.land/i.test(log)) {
  fail("Deno could not download the runtime that it compiles into a binary.\nUse: deno task compile:offline");
}
if (!ok) fail(`Cannot compile:\n${log}`);
const written = statOf(output) ? output : `${output}.exe`;
// The old Deno leaves it writable by everyone.
if (Deno.build.os !== "windows") Deno.chmodSync(written, 0o755);
console.log(`Wrote ${written}`);

/** The old Deno refuses a flag that is given twice. */
function eachOnce(flags: readonly string[]): string[] {
  const byName = Map.groupBy(flags, (flag) => flag.split("=")[0]!);
  return [...byName].map(([name, same]) =>
    same.includes(name) ? name : `${name}=${same.map((flag) => flag.slice(name.length + 1)).join(",")}`
  );
}
