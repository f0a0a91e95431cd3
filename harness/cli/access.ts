/** What the user lets tasks have. Only flags can grant it, since a config may come from someone else. */
import type { Config } from "../experiment/settings.ts";
import { pickName, UsageError } from "../input/errors.ts";
import type { SecretOptions } from "../sandbox/secret_covers.ts";
import { environment } from "./config.ts";
import { tell } from "./output.ts";

export interface Access extends SecretOptions {
  readonly network: "none" | "setup" | "all";
  readonly image: string | undefined;
  readonly passed: Readonly<Record<string, string>>;
}

export function accessOf(
  { network = "none", pass_env, allow_secrets }: { network?: unknown; pass_env?: unknown; allow_secrets?: unknown },
  { image }: Config,
): Access {
  const env = environment();
  const passed = listIn(pass_env).map((name) => {
    const value = env(name);
    if (value !== undefined) return [name, value];
    throw new UsageError(
      `--pass-env ${name}: it is not set, or harnesslab may not read it.\nPut it in .env, or add --allow-env=${name} to HARNESSLAB_ALLOW`,
    );
  });
  return {
    network: pickName(["none", "setup", "all"], String(network), "--network"),
    image,
    passed: Object.fromEntries(passed),
    allowedSecrets: listIn(allow_secrets),
    tell,
  };
}

function listIn(flag: unknown): string[] {
  return String(flag ?? "").split(",").map((item) => item.trim()).filter(Boolean);
}
