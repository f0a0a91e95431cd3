/** Installs the `harnesslab` command with `deno install`, as a bundle that does not need the checkout. */
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { messageOf } from "../harness/input/errors.ts";
import { readFolder, removeFolder, statOf, writeFiles } from "../harness/sandbox/files.ts";
import { bundle, permissions, RUN_FLAGS } from "./bundle.ts";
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
await bundle(BUILD, { kind: "deno", allowed, root });
try {
  if (statOf(home)) removeFolder(home);
  writeFiles(home, readFolder(BUILD));
} catch (error) {
  fail(`Cannot install in ${root}: ${messageOf(error)}`);
}
const flags = [...RUN_FLAGS, ...permissions(allowed), `--allow-read=${home}`];
const where = ["--global", "--force", "--root", root, "--name", "harnesslab"];
const { ok, log } = await run(Deno.execPath(), ["install", ...where, ...flags, join(home, "main.js")]);
if (!ok) fail(`Cannot install:\n${log}`);
console.log(`Installed ${resolve(home, "../../harnesslab")}\nIts folder and deno must be on the PATH.`);
