import { join } from "node:path";
import { UsageError } from "../input/errors.ts";
import { hash } from "../math/hash.ts";
import { causeIn } from "../text/causes.ts";
import { withoutKeys } from "../text/masking.ts";
import { brief } from "../text/shorten.ts";
import { containerShell, type Engine, findEngine, type Image, obtainImage } from "./container.ts";
import { EmbeddedSandbox } from "./embedded/pool.ts";
import { DEPS, DEPS_PATH, type Environment } from "./environment.ts";
import { type Files, hashFiles, isLink, matchesGlob, removeFolder, statOf, writeFiles } from "./files.ts";
import { hideFromGit } from "./private_files.ts";
import { hostEnvironment, Unavailable } from "./programs.ts";
import { SecretCovers, type SecretOptions } from "./secret_covers.ts";
import type { Mount, Shell } from "./shell.ts";
import { requireSystem, SYSTEM_PATH, systemShell, WORKDIR } from "./system.ts";

export interface SandboxOptions extends SecretOptions {
  /** For files that last as long as one command or check. */
  readonly scratch: string;
  /** For what `setup` leaves. It outlasts the experiment. */
  readonly cache: string;
  /** What the user allows: the network for setup and image builds, or for every command. */
  readonly network?: "none" | "setup" | "all" | undefined;
  /** Runs `system` tasks in this image. */
  readonly image?: string | undefined;
  /** The host's variables that the user lets sandboxes and servers have. */
  readonly passed?: Readonly<Record<string, string>> | undefined;
  readonly signal: AbortSignal;
}

export class SetupFailed extends UsageError {}

const SETUP_SECONDS = 1800;
/** With no network, npm and pip would try for minutes before they say so. */
const NO_RETRIES = { npm_config_fetch_retries: "0", PIP_RETRIES: "0" };
/** npm and pip have their own lists of certificates, which lack that of a company's proxy. */
const TRUST_SYSTEM_CERTIFICATES = `certificates=/etc/ssl/certs/ca-certificates.crt
if [ -f $certificates ]; then
  export NODE_EXTRA_CA_CERTS="\${NODE_EXTRA_CA_CERTS:-$certificates}" PIP_CERT="\${PIP_CERT:-$certificates}"
fi`;
/** Quiet, plain output, and no byte code among the agent's changes. */
const QUIET = { NO_COLOR: "1", TERM: "dumb", PYTHONDONTWRITEBYTECODE: "1" };

/** The sandboxes of one command. Each is checked and prepared once, when it is first needed. */
export class Sandboxes {
  readonly embedded = new EmbeddedSandbox();
  /** An environment's mounts get theirs here. A command that brings folders of the host must ask for them. */
  readonly covers: SecretCovers;
  readonly #shells = new Map<Environment, Promise<Shell>>();
  #system: Promise<void> | undefined;
  #engine: Promise<Engine> | undefined;

  constructor(readonly options: SandboxOptions) {
    this.covers = new SecretCovers(options);
  }

  /** A shell with the environment's variables, mounts and dependencies in place. Throws `UsageError` if there can be none. */
  shell(environment: Environment): Promise<Shell> {
    if (!this.#shells.has(environment)) this.#shells.set(environment, this.#prepare(environment));
    return this.#shells.get(environment)!;
  }

  /** Runs `work` with a new folder that holds `files`, and removes it afterwards. */
  async withFolder<T>(files: Files, work: (folder: string) => Promise<T>): Promise<T> {
    const folder = join(this.options.scratch, crypto.randomUUID());
    try {
      writeFiles(folder, files);
      return await work(folder);
    } finally {
      if (statOf(folder)) removeFolder(folder);
    }
  }

  /** The folder that the environment's setup has filled. The user is told `note` if the setup has to run first. */
  async dependencies(environment: Environment, note?: string): Promise<string> {
    return await this.#setUp(environment, { ...await this.#withoutDependencies(environment), note });
  }

  async #prepare(environment: Environment): Promise<Shell> {
    const { shell, image } = await this.#withoutDependencies(environment);
    for (const program of environment.needs ?? []) {
      if ((await shell({ script: `command -v ${program}`, seconds: 60 }, this.options.signal)).exit === 0) continue;
      const sight = image ? "only its image" : "only /usr";
      throw new Unavailable(
        `${program} is not in the sandbox, which sees ${sight}. Install it there, or give an --image that has it`,
      );
    }
    if (!environment.setup) return shell;
    const mounts = dependencyMounts(await this.#setUp(environment, { shell, image }));
    return (command, signal) => shell({ ...command, mounts: [...mounts, ...command.mounts ?? []] }, signal);
  }

  async #withoutDependencies(environment: Environment): Promise<{ shell: Shell; image: Image | undefined }> {
    const image = await this.#image(environment.image ?? this.options.image);
    if (!image) await (this.#system ??= requireSystem(this.options.signal));
    const { fromImage } = environment;
    const workdir = fromImage ? fromImage.workdir ?? image?.workdir ?? "/app" : environment.workdir ?? WORKDIR;
    const secrets = [Deno.cwd(), environment.folder, hostEnvironment.HOME].filter((path) => path !== undefined);
    const bare = image ? containerShell(image, { ...environment, workdir }) : systemShell({ ...environment, secrets });

    const path = [environment.env.PATH, environment.setup && DEPS_PATH, image?.path ?? SYSTEM_PATH];
    const env = { ...QUIET, ...environment.env, PATH: path.filter(Boolean).join(":") };
    const network = this.options.network === "all" && !environment.offline;
    // Now, so that a mount is refused before anything runs.
    this.covers.over(environment.mounts);
    const shell: Shell = (command, signal) => {
      const mounts = [...this.covers.over(environment.mounts), ...command.mounts ?? []];
      return bare({ network, ...command, env: { ...env, ...command.env }, mounts }, signal);
    };
    return { shell, image };
  }

  async #image(source: Environment["image"]): Promise<Image | undefined> {
    if (source === undefined) return undefined;
    const { signal, network = "none" } = this.options;
    const engine = await (this.#engine ??= findEngine(signal));
    if (typeof source === "string") return obtainImage(source, { engine, signal });
    const name = `localhost/harnesslab-task:${hashFiles(source)}`;
    return this.withFolder(
      source,
      (folder) => obtainImage(name, { engine, signal, build: { folder, network: network !== "none" } }),
    );
  }

  /** The folder of dependencies. It appears in the cache whole or not at all. */
  async #setUp(
    { setup, env, mounts }: Environment,
    { shell, image, note }: { shell: Shell; image: Image | undefined; note?: string | undefined },
  ): Promise<string> {
    const { cache, signal, network = "none" } = this.options;
    const { script, files, dependsOn, target = DEPS } = setup!;
    const deciding = dependsOn ? new Map([...files].filter(([path]) => matchesGlob(path, dependsOn))) : files;
    const surroundings = JSON.stringify([env, this.covers.over(mounts), image?.name]);
    const kept = join(cache, hash(script, hashFiles(deciding), surroundings));
    if (statOf(kept)) return kept;
    if (note) this.options.tell?.(note);
    await this.withFolder(new Map(), async (deps) => {
      const command = {
        script: `set -e\n${TRUST_SYSTEM_CERTIFICATES}\n${script}`,
        mounts: [{ source: deps, target, writable: true }],
        env: network === "none" ? NO_RETRIES : {},
        seconds: SETUP_SECONDS,
      };
      const result = await this.withFolder(
        files,
        (workspace) => shell({ ...command, workspace, network: network !== "none" }, signal),
      );
      if (result.exit !== 0) {
        const fix = network === "none" ? "If it downloads anything, add --network setup" : "Fix that setup";
        const output = withoutKeys(result.output, Object.values(this.options.passed ?? {}));
        const cause = result.stopped ?? causeIn(output) ?? brief(output.slice(-500), 500);
        throw new SetupFailed(`Its setup failed: ${cause}\n${fix}`);
      }
      Deno.mkdirSync(cache, { recursive: true });
      hideFromGit(cache);
      if (!statOf(kept)) Deno.renameSync(deps, kept);
    });
    return kept;
  }
}

export function dependencyMounts(deps: string): Mount[] {
  // Node looks for packages in each folder above the workspace.
  const packages = join(deps, "node_modules");
  const hasPackages = !isLink(packages) && statOf(packages)?.isDirectory;
  return [{ source: deps, target: DEPS }, ...hasPackages ? [{ source: packages, target: "/node_modules" }] : []];
}
