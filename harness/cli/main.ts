import { VERSION } from "../version.ts";
import { type CommandName, COMMANDS, helpOf } from "./flags.ts";

/** Runs a command line, and returns its exit code. */
export async function main(args: readonly string[]): Promise<number> {
  const named = args[0] !== undefined && !args[0].startsWith("-");
  const [word, rest] = named
    ? [args[0]!.toLowerCase().replace(/^analyse$/, "analyze"), args.slice(1)]
    : ["experiment", args];
  const known = Object.hasOwn(COMMANDS, word);
  // What follows "--" in `record` is another program's.
  const own = word === "record" && rest.includes("--") ? rest.slice(0, rest.indexOf("--")) : rest;
  if (word === "help" || own.includes("--help") || own.includes("-h")) {
    console.log(helpOf(known ? word as CommandName : "experiment", { withCommands: !named || !known }).trimEnd());
    return 0;
  }
  if (rest[0] === "--version") {
    console.log(`harnesslab ${VERSION}`);
    return 0;
  }
  if (word === "protect" && rest[0] === "--hook") return await runAsHook(rest[1] ?? "");
  const { execute } = await import("./execute.ts");
  return await execute(word, rest);
}

/** Where the binary is installed, an agent runs it as the hook of `protect`. That needs only to read. */
async function runAsHook(agent: string): Promise<number> {
  const { runHook } = await import("../compaction/hook/session_start.ts");
  for (const name of ["net", "write", "run"] as const) Deno.permissions.revokeSync({ name });
  await runHook(agent);
  return 0;
}
