/** `deno task analyze` and `protect`: the `harnesslab` task, with access to the paths that the command needs. */
import { grantFlags } from "../harness/cli/grants.ts";

const { args } = Deno;
const config = `${Deno.cwd()}/deno.json`;
Deno.chdir(Deno.env.get("INIT_CWD") ?? ".");
// HARNESSLAB_ALLOW is split at spaces, so the command itself explains a path that has one.
const granted = grantFlags(args, Deno.env.get).filter((flag) => !/\s/.test(flag));
const allowed = [Deno.env.get("HARNESSLAB_ALLOW") ?? "", ...granted];
const env = { HARNESSLAB_ALLOW: allowed.join(" ").trim() };
const child = new Deno.Command(Deno.execPath(), {
  args: ["task", "-q", "--config", config, "harnesslab", ...args],
  env,
}).spawn();
// The terminal gives Ctrl-C to the command too.
Deno.addSignalListener("SIGINT", () => {});
Deno.exit((await child.status).code);
