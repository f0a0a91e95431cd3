/** `deno task analyze`: the `harnesslab` task, with read access to the paths that were typed. */
import { readFlagsFor } from "../bin/log_paths.js";

const args = ["analyze", ...Deno.args];
const config = `${Deno.cwd()}/deno.json`;
Deno.chdir(Deno.env.get("INIT_CWD") ?? ".");
// HARNESSLAB_ALLOW is split at spaces, so the command itself explains a path that has one.
const allowed = [Deno.env.get("HARNESSLAB_ALLOW") ?? "", ...readFlagsFor(args).filter((flag) => !/\s/.test(flag))];
const env = { HARNESSLAB_ALLOW: allowed.join(" ").trim() };
const child = new Deno.Command(Deno.execPath(), {
  args: ["task", "-q", "--config", config, "harnesslab", ...args],
  env,
}).spawn();
// The terminal gives Ctrl-C to the command too.
Deno.addSignalListener("SIGINT", () => {});
Deno.exit((await child.status).code);
