import assert from "node:assert/strict";
import { parse } from "jsonc-parser";
import { finish } from "./cli.ts";
import { folder } from "./folders.ts";

/** Runs the last `SessionStart` hook of a settings file as an agent would, from another folder. Gives the text that it adds. */
export async function hookOutput(settings: string, input: string | object): Promise<string> {
  const { command } = parse(Deno.readTextFileSync(settings).trim()).hooks.SessionStart.at(-1).hooks[0];
  const options = {
    cwd: folder({ "deno.json": "{ broken" }),
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  } as const;
  const child = new Deno.Command("sh", { args: ["-c", command], ...options }).spawn();
  await new Response(typeof input === "string" ? input : JSON.stringify(input)).body!.pipeTo(child.stdin);
  const { code, stdout, stderr } = await finish(child);
  assert.deepEqual([code, stderr], [0, ""]);
  return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
}
