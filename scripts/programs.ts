/** Other programs, for the build and test scripts. */
import { join, resolve } from "node:path";
import { statOf } from "../harness/sandbox/files.ts";

export function fail(message: string): never {
  console.error(`error: ${message}`);
  Deno.exit(1);
}

export async function run(
  program: string,
  args: readonly string[],
  env: Record<string, string> = {},
): Promise<{ ok: boolean; log: string }> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args: [...args], env, stdin: "null" }).output();
  return { ok: success, log: (new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr)).trim() };
}

/** The path of `program` from the conda-forge package `spec`, which is installed under dist/tools/ on first use. */
export async function condaProgram(program: string, spec: string): Promise<string> {
  const prefix = resolve("dist/tools", spec.replace(/[^\w.]+/g, "-"));
  const path = join(prefix, "bin", program);
  if (statOf(path)) return path;
  for (const installer of ["micromamba", "mamba", "conda"]) {
    try {
      const args = ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", spec];
      const { ok, log } = await run(installer, args);
      return ok ? path : fail(`${installer} could not install ${spec}:\n${log}`);
    } catch (error) {
      if (!(error instanceof Deno.errors.NotFound)) throw error;
    }
  }
  return fail(`This needs ${spec} from conda-forge. Install micromamba or conda, and try again`);
}
