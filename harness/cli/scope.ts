/** The process's permissions: dropping what a command does not need, and explaining a refusal. */
import { dirname, resolve } from "node:path";
import { messageOf, UsageError } from "../input/errors.ts";
import type { Endpoints } from "../models/endpoint.ts";
import { useCertificates } from "../network/certificates.ts";
import { portOf } from "../network/ports.ts";
import { proxyFor, useProxies } from "../network/proxy.ts";
import type { Needs } from "../runners/needs.ts";
import { mayUse } from "../sandbox/permissions.ts";
import { hostVariable, PROGRAMS } from "../sandbox/programs.ts";
import { quoted, shellWord } from "../sandbox/shell.ts";
import { FIXED_SCOPE } from "./fixed_scope.ts";

const FROM_SOURCE = import.meta.url.endsWith(".ts");
/** What the user types before a command's name. */
export const COMMAND = FROM_SOURCE ? "deno task" : "harnesslab";
/** What the user has already added, so that the step in a refusal keeps it. */
const ALLOWED = hostVariable("HARNESSLAB_ALLOW") ?? "";

/** How a bundle was installed. `allowed` is the HARNESSLAB_ALLOW that was fixed into the binary, which has no launcher. */
export type Install = { readonly kind: "binary"; readonly allowed: string } | { readonly kind: "deno" | "npm" };

let install: Install | undefined;

/** Called by a bundle's entry point, so that a refusal gives the step for that kind of install. */
export function useInstall(installed: Install): void {
  install = installed;
}

export function isBinary(): boolean {
  return install?.kind === "binary";
}

/**
 * Keeps the network to the hosts of `models` and `urls`, and `programs`. Gives up the rest, and the environment.
 * It also sets up proxies and certificates, so it must come before the first request.
 */
export function narrowScope(
  { models = {}, urls = [], programs = [] }: Partial<Needs> & { models?: Endpoints },
): void {
  const { permissions } = Deno;
  const modelUrls = Object.values(models).filter(({ simulated }) => !simulated).map(({ base_url }) => base_url);
  const targets = [...modelUrls, ...urls].map((url) => new URL(url));
  const proxies = targets.flatMap((url) => proxyFor(url) ?? []).map(({ address }) => new URL(address));
  useProxies(targets);
  // A stale certificate variable must not stop a run that has no use for it.
  if ([...targets, ...proxies].some(({ protocol }) => protocol === "https:")) useCertificates();

  // Deno asks for no permission for an HTTP proxy.
  const socksProxies = proxies.filter(({ protocol }) => protocol.startsWith("socks"));
  const kept = [...targets, ...socksProxies].map((url) => {
    const { hostname } = url;
    const host = `${hostname}:${portOf(url)}`;
    if (permissions.querySync({ name: "net", host }).state === "granted") return hostname;
    // --base-url is for every model.
    const canBeTyped = !isBinary() && new Set(modelUrls).size === 1 && targets[0]!.hostname === hostname;
    const other = canBeTyped ? `\nOr add --base-url ${shellWord(modelUrls[0]!)}` : "";
    throw new UsageError(refusal(`The host ${hostname}`, `--allow-net=${hostname}`) + other);
  });
  if (kept.length === 0) permissions.revokeSync({ name: "net" });
  else for (const host of FIXED_SCOPE.net) if (!kept.includes(host)) permissions.revokeSync({ name: "net", host });
  if (programs.length === 0) permissions.revokeSync({ name: "run" });
  for (const command of PROGRAMS) if (!programs.includes(command)) permissions.revokeSync({ name: "run", command });
  // Under a plain `deno run -A` there is no --ignore-env, so a package that looks at a variable would then fail.
  if (permissions.querySync({ name: "env" }).state !== "granted") permissions.revokeSync({ name: "env" });
}

/** Refuses now, with the whole step, a folder that could not be written later. */
export function requireWritable(path: string): void {
  if (!mayUse(path, "write")) {
    throw new UsageError(pathRefusal(path, "write"));
  }
}

/** Explains Deno's refusal of a path, or gives nothing for any other error. */
export function explainRefusal(error: unknown): string | undefined {
  const [, access, name] = /^Requires (read|write) access to "(.*)"/.exec(messageOf(error)) ?? [];
  return name && pathRefusal(name, access!);
}

/** One step for several paths. `what` ends with "is" or "are". */
export function readRefusal(what: string, paths: readonly string[]): string {
  const awkward = paths.find((path) => /[,\s]/.test(path));
  if (awkward) return pathRefusal(awkward, "read");
  const step = stepToAllow(`--allow-read=${paths.join()}`);
  return `${what} outside harnesslab's permissions.\nRun it from your home folder, or ${step}`;
}

function pathRefusal(name: string, access: string): string {
  // What stands beside a config or a task file is needed next.
  const path = resolve(/\.(ya?ml|toml|json)$/i.test(name) ? dirname(name) : name);
  if (/[,\s]/.test(path)) {
    const limit = path.includes(",")
      ? "which cannot name a path with a comma"
      : "and HARNESSLAB_ALLOW cannot name a path with a space";
    return `The path ${
      resolve(name)
    } is outside harnesslab's permissions, ${limit}.\nRun harnesslab from a folder above it`;
  }
  return refusal(
    `The path ${resolve(name)}`,
    `--allow-read=${path}${access === "write" ? ` --allow-write=${path}` : ""}`,
  );
}

function refusal(what: string, flags: string): string {
  return `${what} is outside harnesslab's permissions.\nTo allow it, ${stepToAllow(flags)}`;
}

function stepToAllow(flags: string): string {
  const before = install && "allowed" in install ? install.allowed : ALLOWED;
  const setting = `HARNESSLAB_ALLOW=${quoted(`${before} ${flags}`.trim())}`;
  if (install?.kind === "binary") return `build the binary again with: ${setting} deno task compile`;
  return `put ${setting} before ${install ? "the command" : '"deno task"'}`;
}
