/** Installs the `harnesslab` command with `deno install`, as a bundle that does not need the checkout. */
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { messageOf } from "../harness/input/errors.ts";
import { readFolder, removeFolder, statOf, writeFiles } from "../harness/sandbox/files.ts";
import { bundle, denoBundle, importBuiltIns, RUN_FLAGS, SELF_CONTAINED, SOURCES } from "./bundle.ts";
import { optionsOf } from "./options.ts";
import { fail, run } from "./programs.ts";

const BUILD = "dist/install";

const { root: given } = optionsOf({ root: { type: "string" } });
const root = resolve(
  Deno.env.get("INIT_CWD") ?? ".",
  given || Deno.env.get("DENO_INSTALL_ROOT") || join(homedir(), ".deno"),
);
// Deno keeps the command's settings in .harnesslab, and `deno uninstall` removes that folder.
const home = join(basename(root) === "bin" ? root : join(root, "bin"), ".harnesslab", "bundle");
if (home.includes(",")) fail(`Cannot install in ${root}: Deno's permissions cannot name a path with a comma`);

const allowed = Deno.env.get("HARNESSLAB_ALLOW") ?? "";
await bundle(BUILD, { kind: "deno" });
const program = {
  main: join(home, "main.js"),
  folder: home,
  flags: [...RUN_FLAGS, ...allowed.split(/\s+/).filter(Boolean)],
};
Deno.writeTextFileSync(
  `${SOURCES}/launch.ts`,
  `import { runLauncher } from "../../harness/cli/launcher.ts";
Deno.exit(await runLauncher(Deno.args, ${JSON.stringify(program)}));`,
);
await denoBundle(`${SOURCES}/launch.ts`, ["-o", `${BUILD}/launch.js`]);
importBuiltIns(`${BUILD}/launch.js`);
try {
  if (statOf(home)) removeFolder(home);
  writeFiles(home, readFolder(BUILD));
} catch (error) {
  fail(`Cannot install in ${root}: ${messageOf(error)}`);
}
const flags = [...SELF_CONTAINED, "--no-remote", "--no-npm", "--allow-read", "--allow-env", "--allow-run"];
const where = ["--global", "--force", "--root", root, "--name", "harnesslab"];
const { ok, log } = await run(Deno.execPath(), ["install", ...where, ...flags, join(home, "launch.js")]);
if (!ok) fail(`Cannot install:\n${log}`);
console.log(`Installed ${resolve(home, "../../harnesslab")}\nIts folder and deno must be on the PATH.`);
