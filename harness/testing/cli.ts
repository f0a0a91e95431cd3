import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export interface CliOptions {
  readonly cwd: string;
  /** Typed on stdin. */
  readonly input?: string;
  /** Leaves stdin open, for the caller to write to. */
  readonly interactive?: boolean;
  readonly env?: Record<string, string>;
}

/** Starts `deno task …` as a user in `cwd` would, so with the real permissions, and with none of the user's keys. */
export function start(args: readonly string[], { cwd, env, input, interactive }: CliOptions): Deno.ChildProcess {
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) =>
    !/_API_KEY$|_BASE_URL$|_MODEL$|^HARNESSLAB_|^INIT_CWD$/.test(name)
  );
  const child = new Deno.Command(Deno.execPath(), {
    args: ["task", "-q", "--config", `${ROOT}deno.json`, ...args],
    cwd,
    clearEnv: true,
    env: { ...Object.fromEntries(inherited), DENO_NO_UPDATE_CHECK: "1", ...env },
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

export function cli(args: readonly string[], options: CliOptions): ReturnType<typeof finish> {
  return finish(start(args, options));
}
