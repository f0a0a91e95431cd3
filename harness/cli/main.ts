import { commandLine } from "./flags.ts";
import { helpOrVersion } from "./help.ts";

/** Runs a command line, and returns its exit code. */
export async function main(args: readonly string[]): Promise<number> {
  const text = helpOrVersion(args);
  if (text) {
    console.log(text);
    return 0;
  }
  const { name, rest } = commandLine(args);
  if (name === "protect" && rest[0] === "--hook") return await runAsHook(rest[1] ?? "");
  const { execute } = await import("./execute.ts");
  return await execute(name, rest);
}

/** Where the binary is installed, an agent runs it as the hook of `protect`. That needs only to read. */
async function runAsHook(agent: string): Promise<number> {
  const { runHook } = await import("../compaction/hook/session_start.ts");
  for (const name of ["net", "write", "run"] as const) Deno.permissions.revokeSync({ name });
  await runHook(agent);
  return 0;
}
