/** Deno cannot widen its permissions once it runs. So a launcher reads the command line first, and starts a second Deno. */
import { join } from "node:path";
import { scopeFlags } from "./fixed_scope.ts";
import { grantFlags, type Surroundings } from "./grants.ts";

export interface Program {
  readonly main: string;
  /** The checkout or the bundle, which the command may read. */
  readonly folder: string;
  /** For `deno run`, besides the scope. */
  readonly flags: readonly string[];
}

export const PASSED_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

export function checkoutProgram(folder: string): Program {
  // With --no-lazy, the code that Deno caches holds every function, so a later start compiles none of them again.
  const flags = ["-q", "--no-prompt", "--ignore-env", "--v8-flags=--no-lazy", "--config", join(folder, "deno.json")];
  return { main: join(folder, "run_experiment.ts"), folder, flags };
}

export async function denoArguments(
  args: readonly string[],
  { main, folder, flags }: Program,
  surroundings: Surroundings,
): Promise<string[]> {
  return [
    "run",
    ...flags,
    `--allow-read=${folder}`,
    "--allow-env=HARNESSLAB_LAUNCHER",
    ...await grantFlags(args, surroundings),
    ...scopeFlags(surroundings.variable("HARNESSLAB_ALLOW")),
    main,
    ...args,
  ];
}

/** Runs the command with our terminal, and returns its exit code. bin/harnesslab.js does the same on Node. */
export async function runLauncher(args: readonly string[], program: Program): Promise<number> {
  const cwd = Deno.cwd();
  const child = new Deno.Command(Deno.execPath(), {
    args: await denoArguments(args, program, { cwd, variable: (name) => Deno.env.get(name) }),
    // SIGKILL cannot be passed on, so the command watches whether this process is still its parent.
    env: { HARNESSLAB_LAUNCHER: String(Deno.pid), PWD: cwd },
  }).spawn();
  const passOn = (signal: Deno.Signal): void => {
    try {
      child.kill(signal);
    } catch {
      // It has already ended.
    }
  };
  // On Windows the console tells the child itself, and kill() would end it before it has saved anything.
  if (Deno.build.os === "windows") Deno.addSignalListener("SIGINT", () => {});
  else for (const signal of PASSED_SIGNALS) Deno.addSignalListener(signal, () => passOn(signal));
  return (await child.status).code;
}
