#!/usr/bin/env node
/** The command of the npm package: runs the bundle in dist/npm on the Deno that was installed with it. */
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const BUNDLE = fileURLToPath(new URL("../dist/npm", import.meta.url));

/** @type {(message: string) => never} */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

/**
 * Deno itself. The package's own command is a second Node process, which passes on no signals.
 * @returns {string}
 */
function denoPath() {
  try {
    return createRequire(import.meta.url)("deno/install_api.cjs").runInstall();
  } catch (error) {
    return fail(
      `Cannot find the Deno that comes with harnesslab: ${String(error).split("\n")[0]}\n` +
        "Install it again without --omit=optional, on Linux with glibc, macOS or Windows",
    );
  }
}

/** @param {string[]} args */
async function launch(args) {
  const { denoArguments, PASSED_SIGNALS } = await import("../dist/npm/launcher.js");
  if (BUNDLE.includes(",")) fail(`Cannot run from ${BUNDLE}: Deno's permissions cannot name a path with a comma`);
  const flags = JSON.parse(readFileSync(join(BUNDLE, "flags.json"), "utf8"));
  const program = { main: join(BUNDLE, "main.js"), folder: BUNDLE, flags };
  const denoArgs = await denoArguments(args, program, { cwd: process.cwd(), variable: (name) => process.env[name] });
  // SIGKILL cannot be passed on, so the command watches whether this process is still its parent.
  const HARNESSLAB_LAUNCHER = String(process.pid);
  const env = { ...process.env, HARNESSLAB_LAUNCHER, DENO_NO_PACKAGE_JSON: "1", DENO_NO_UPDATE_CHECK: "1" };
  const child = spawn(denoPath(), denoArgs, { stdio: "inherit", env });
  // On Windows the console tells the child itself, and kill() would end it before it has saved anything.
  if (process.platform === "win32") process.on("SIGINT", () => {});
  else for (const signal of PASSED_SIGNALS) process.on(signal, () => child.kill(signal));
  child.on("error", ({ message }) => fail(`Cannot start Deno: ${message}`));
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

if (!existsSync(BUNDLE)) fail("This copy of harnesslab was not built. Install it again without --ignore-scripts");
const args = process.argv.slice(2);
// The help needs no permissions, so it does not wait for a second runtime to start.
const text = (await import("../dist/npm/help.js")).helpOrVersion(args);
if (text) console.log(text);
else await launch(args);
