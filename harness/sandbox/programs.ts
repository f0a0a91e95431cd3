/** Starting the few programs that harnesslab may run. */
import { UsageError } from "../input/errors.ts";
import { brief } from "../text/shorten.ts";

export const PROGRAMS = ["bwrap", "docker", "podman", "git", "sh"] as const;
export type Program = typeof PROGRAMS[number];

/** What those programs need to find their own settings. None of it enters a sandbox. */
const HOST_VARIABLES = [
  "PATH",
  "HOME",
  "XDG_CONFIG_HOME",
  "GIT_CONFIG_GLOBAL",
  "XDG_RUNTIME_DIR",
  "DOCKER_HOST",
  "CONTAINER_HOST",
  "CONTAINERS_CONF",
];

/** A variable of the host's, if it is set and we may read it. */
export function hostVariable(variable: string): string | undefined {
  return Deno.permissions.querySync({ name: "env", variable }).state === "granted" ? Deno.env.get(variable) : undefined;
}

/** Read at load, before a command gives up the environment. */
export const hostEnvironment: Record<string, string> = Object.fromEntries(
  HOST_VARIABLES.map((name) => [name, hostVariable(name)]).filter(([, value]) => value !== undefined),
);

/** A sandbox or tool that a task needs is not on this machine. */
export class Unavailable extends UsageError {}

/** A program that is `detached` does not get the terminal's Ctrl-C. Deno 1 ignores that option. */
export function spawn(
  program: Program,
  args: readonly string[],
  { stdin = "null", detached = false }: { stdin?: "null" | "piped"; detached?: boolean } = {},
): Deno.ChildProcess {
  try {
    const options = { stdin, stdout: "piped", stderr: "piped", detached } as const;
    return new Deno.Command(program, { args: [...args], clearEnv: true, env: hostEnvironment, ...options }).spawn();
  } catch {
    throw new Unavailable(`${program} is not installed, or not on the PATH`);
  }
}

export interface Finished {
  readonly ok: boolean;
  readonly stdout: Uint8Array;
  /** The end of what it said on stderr, on one line. */
  readonly complaint: string;
}

/** Runs a program whose arguments are our own, and waits for it. */
export async function execute(
  program: Program,
  args: readonly string[],
  { input, signal }: { input?: string; signal?: AbortSignal } = {},
): Promise<Finished> {
  signal?.throwIfAborted();
  const child = spawn(program, args, { stdin: input === undefined ? "null" : "piped" });
  const stop = (): void => kill(child, "SIGTERM");
  signal?.addEventListener("abort", stop);
  // A program that fails may close its input early. Its own complaint says why.
  const feeding = input !== undefined && new Response(input).body!.pipeTo(child.stdin).catch(() => {});
  const [stdout, stderr] = await Promise.all([child.stdout, child.stderr].map((s) => new Response(s).arrayBuffer()));
  const [{ success }] = await Promise.all([child.status, feeding]);
  signal?.removeEventListener("abort", stop);
  signal?.throwIfAborted();
  return {
    ok: success,
    stdout: new Uint8Array(stdout!),
    complaint: brief(new TextDecoder().decode(stderr).slice(-300), 300),
  };
}

export function kill(child: Deno.ChildProcess, signal: Deno.Signal): void {
  try {
    child.kill(signal);
  } catch {
    // It has already ended.
  }
}
