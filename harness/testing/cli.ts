import { fileURLToPath } from "node:url";
import { checkoutProgram, denoArguments } from "../cli/launcher.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

let denoCache: string | undefined;

export interface CliOptions {
  readonly cwd: string;
  /** Typed on stdin. */
  readonly input?: string;
  /** Leaves stdin open, for the caller to write to. */
  readonly interactive?: boolean;
  readonly env?: Record<string, string>;
}

/** Starts `deno task …` as a user in `cwd` would, so with the real permissions, and with none of the user's keys. */
export function start(args: readonly string[], options: CliOptions): Deno.ChildProcess {
  return startDeno(["task", "-q", "--config", `${ROOT}deno.json`, ...args], options);
}

function variablesFor({ env }: CliOptions): Record<string, string> {
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) =>
    !/_API_KEY$|_BASE_URL$|_MODEL$|^HARNESSLAB_|^INIT_CWD$/.test(name)
  );
  // Deno keeps its cache in the home folder. In a test's own home, it would download every package again.
  const cache = env?.HOME ? { DENO_DIR: denoCache ??= findDenoCache() } : {};
  return { ...Object.fromEntries(inherited), DENO_NO_UPDATE_CHECK: "1", ...cache, ...env };
}

function findDenoCache(): string {
  const { stdout } = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();
  return JSON.parse(new TextDecoder().decode(stdout)).denoDir;
}

function startDeno(args: string[], options: CliOptions): Deno.ChildProcess {
  const { cwd, input, interactive } = options;
  const child = new Deno.Command(Deno.execPath(), {
    args,
    cwd,
    clearEnv: true,
    env: variablesFor(options),
    stdin: input || interactive ? "piped" : "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  if (input) new Response(input).body!.pipeTo(child.stdin);
  return child;
}

export async function finish(child: Deno.ChildProcess): Promise<{ code: number; stdout: string; stderr: string }> {
  const { code, stdout, stderr } = await child.output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

/** Runs a command with the permissions that the launcher would give it. That saves starting two more processes. */
export async function cli(args: readonly string[], options: CliOptions): ReturnType<typeof finish> {
  const variables = variablesFor(options);
  const surroundings = { cwd: options.cwd, variable: (name: string) => variables[name] };
  const own = args[0] === "harnesslab" ? args.slice(1) : args;
  return await finish(startDeno(await denoArguments(own, checkoutProgram(ROOT), surroundings), options));
}

/** With nothing granted for the command line, as in the binary. */
export async function cliWithFixedScope(args: readonly string[], options: CliOptions): ReturnType<typeof finish> {
  const surroundings = { cwd: options.cwd, variable: (name: string) => options.env?.[name] };
  return await finish(startDeno([...await denoArguments([], checkoutProgram(ROOT), surroundings), ...args], options));
}
