/**
 * What `deno task COMMAND` runs: the launcher of a checkout. It runs with --no-code-cache. The command has other V8
 * flags, so each of the two would reject the code that the other had cached, and compile and store it again.
 */
import { helpOrVersion } from "../harness/cli/help.ts";

const text = helpOrVersion(Deno.args);
if (text) console.log(text);
else {
  const { checkoutProgram, runLauncher } = await import("../harness/cli/launcher.ts");
  // A task starts in the checkout.
  const program = checkoutProgram(Deno.cwd());
  Deno.chdir(Deno.env.get("INIT_CWD") ?? ".");
  Deno.exit(await runLauncher(Deno.args, program));
}
