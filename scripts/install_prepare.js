/** npm's `prepare` script, for Node: builds dist/npm, on a machine that may have no Deno yet. */
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import process from "node:process";

const { env } = process;
const fromGitUrl = basename(process.cwd()).startsWith("git-clone");

// npm prepares its clone with a second `npm install`, which inherits --global. That links the command to the clone,
// which npm then deletes, and it reports success.
if (fromGitUrl && env.npm_config_global === "true" && env.npm_config_install_links !== "true") {
  console.error("error: To install harnesslab globally from a git URL, add --install-links");
  process.exit(1);
}

// npm runs this twice in its clone.
if (fromGitUrl && existsSync("dist/npm/help.js")) process.exit(0);

const version = JSON.parse(readFileSync("package.json", "utf8")).optionalDependencies.deno;
// These flags undo what the outer npm was told.
const exec = "npm exec --global=false --dry-run=false --include=optional --yes";
process.exit(spawnSync(`${exec} -- deno@${version} task -q bundle`, { shell: true, stdio: "inherit" }).status ?? 1);
