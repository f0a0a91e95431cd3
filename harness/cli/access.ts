/** What the user lets tasks have. Only flags can grant it, since a config may come from someone else. */
import type { Config } from "../experiment/settings.ts";
import { pickName, UsageError } from "../input/errors.ts";
import { environment } from "./config.ts";

export interface Access {
  readonly network: "none" | "setup" | "all";
  readonly image: string | undefined;
  readonly passed: Readonly<Record<string, string>>;
}

export function accessOf(
  { network = "none", pass_env }: { network?: unknown; pass_env?: unknown },
  { image }: Config,
): Access {
  const env = environment();
  const passed = String(pass_env ?? "").split(",").map((name) => name.trim()).filter(Boolean).map((name) => {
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
  };
}
