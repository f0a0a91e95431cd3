/** Runs inside a bundle, before any command. */
import { Buffer } from "node:buffer";
import { type Install, useInstall } from "../harness/cli/scope.ts";
import { usePack } from "../harness/task/pack.ts";

const ECHO_MS = 200;

export function setUp(install: Install, pack: string): void {
  useInstall(install);
  usePack(() => JSON.parse(pack));
  if (install.kind === "binary") supportOldDeno();
  if (install.kind === "npm") dropEchoedInterrupts();
}

/** The old Deno has no global Buffer, and no --ignore-env for the variables that the SDKs look for. */
function supportOldDeno(): void {
  Object.assign(globalThis, { Buffer });
  const { get } = Deno.env;
  Deno.env.get = (variable) =>
    Deno.permissions.querySync({ name: "env", variable }).state === "granted" ? get(variable) : undefined;
}

/**
 * A terminal sends Ctrl-C both to this process and to the launcher. The launcher passes it on, since it cannot tell it
 * from a signal that was sent to it alone.
 */
export function dropEchoedInterrupts(): void {
  const listen = Deno.addSignalListener;
  Deno.addSignalListener = (signal, handler) => {
    if (signal !== "SIGINT") return listen(signal, handler);
    let last = -Infinity;
    listen(signal, () => {
      if (performance.now() - last < ECHO_MS) return;
      handler();
      last = performance.now();
    });
  };
}
