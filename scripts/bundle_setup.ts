/** Runs inside a bundle, before any command. */
import { Buffer } from "node:buffer";
import { type Install, useInstall } from "../harness/cli/scope.ts";
import { useHookCode } from "../harness/compaction/install/hook_code.ts";
import { usePack } from "../harness/task/pack.ts";

export function setUp(install: Install, packs: { tasks: string; hookCode: string }): void {
  useInstall(install);
  usePack(() => JSON.parse(packs.tasks));
  useHookCode(() => JSON.parse(packs.hookCode));
  if (install.kind === "binary") supportOldDeno();
}

/** The old Deno has no global Buffer, and no --ignore-env for the variables that the SDKs look for. */
function supportOldDeno(): void {
  Object.assign(globalThis, { Buffer });
  const { get } = Deno.env;
  Deno.env.get = (variable) =>
    Deno.permissions.querySync({ name: "env", variable }).state === "granted" ? get(variable) : undefined;
  if (Deno.version.deno.startsWith("1.")) Deno.execPath = ownPath;
}

/** The old Deno names its own file only to a program that may read it, which `protect` has no need to. */
function ownPath(): string {
  const args = ["-c", "readlink /proc/$PPID/exe || ps -o comm= -p $PPID"];
  return new TextDecoder().decode(new Deno.Command("sh", { args }).outputSync().stdout).trim();
}
