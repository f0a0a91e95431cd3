/** The `container` sandbox: a new container for each command, so that only the workspace lasts. */
import { join } from "node:path";
import { UsageError } from "../input/errors.ts";
import { statOf } from "./files.ts";
import { fullImageName, unresolvedNames } from "./image_names.ts";
import { stopIfKilled } from "./process_watch.ts";
import { execute, Unavailable } from "./programs.ts";
import { limited, type Mount, quoted, type Shell, supervise } from "./shell.ts";

export type Engine = "podman" | "docker";

/** Where a command with no workspace starts. Podman refuses a working folder that the image does not have. */
const EMPTY_FOLDER = "/harnesslab-empty";

export interface Image {
  readonly engine: Engine;
  readonly name: string;
  readonly workdir: string | undefined;
  readonly path: string | undefined;
}

/** Podman if it is installed, else Docker. */
export async function findEngine(signal: AbortSignal): Promise<Engine> {
  for (const engine of ["podman", "docker"] as const) {
    const result = await execute(engine, ["info"], { signal }).catch((error) => {
      if (!(error instanceof Unavailable)) throw error;
    });
    if (result?.ok) return engine;
    if (result) {
      throw new Unavailable(
        `The container sandbox does not work here: ${result.complaint}\nFix "${engine} info" first`,
      );
    }
  }
  throw new Unavailable("The container sandbox needs Podman or Docker, and neither is on the PATH. Install one");
}

/** Makes sure that the image is on this machine, by building it in `build.folder` or else by pulling it. */
export async function obtainImage(
  name: string,
  { engine, build, signal }: { engine: Engine; build?: { folder: string; network: boolean }; signal: AbortSignal },
): Promise<Image> {
  const inspect = (): ReturnType<typeof execute> =>
    execute(engine, ["image", "inspect", "--format", "{{json .Config}}", name], { signal });
  let found = await inspect();
  if (!found.ok) {
    if (build) await buildImage(name, { ...build, engine, signal });
    else await pullImage(name, { engine, signal });
    found = await inspect();
  }
  const config: { WorkingDir?: string; Env?: string[] } = JSON.parse(new TextDecoder().decode(found.stdout)) ?? {};
  const path = config.Env?.find((entry) => entry.startsWith("PATH="))?.slice("PATH=".length);
  return { engine, name, workdir: config.WorkingDir?.replace(/^\/$/, "") || undefined, path };
}

/** The name goes as it is first, so that the user's own aliases and registries count. */
async function pullImage(name: string, { engine, signal }: { engine: Engine; signal: AbortSignal }): Promise<void> {
  let result = await execute(engine, ["pull", name], { signal });
  const fullName = fullImageName(name);
  if (!result.ok && engine === "podman" && fullName !== name) {
    result = await execute(engine, ["pull", fullName], { signal });
  }
  if (!result.ok) throw new UsageError(`Cannot pull the image ${name}: ${result.complaint}\nCheck its name`);
}

/** Podman finds a short name among the images that it has, so a base image that it could not resolve is pulled first. */
async function buildImage(
  name: string,
  { engine, folder, network, signal }: { engine: Engine; folder: string; network: boolean; signal: AbortSignal },
): Promise<void> {
  const args = ["build", ...network ? [] : ["--network", "none"], "--tag", name, folder];
  const path = join(folder, "Dockerfile");
  const dockerfile = statOf(path)?.isFile ? Deno.readTextFileSync(path) : "";
  const pulled = new Set<string>();
  while (true) {
    const { ok, complaint } = await execute(engine, args, { signal });
    if (ok) return;
    const missing = unresolvedNames(complaint, dockerfile).filter((base) => !pulled.has(base));
    if (missing.length === 0) {
      const fix = network ? "Fix its Dockerfile" : "If it downloads anything, add --network setup";
      throw new UsageError(`Cannot build the image ${name}: ${complaint}\n${fix}`);
    }
    for (const base of missing) {
      pulled.add(base);
      await pullImage(fullImageName(base), { engine, signal });
    }
  }
}

export function containerShell(image: Image, { workdir, memoryMiB }: { workdir: string; memoryMiB: number }): Shell {
  const { engine } = image;
  return ({ script, workspace, mounts = [], env = {}, seconds, network, streams }, signal) => {
    const name = `harnesslab-${crypto.randomUUID()}`;
    const all: Mount[] = [...workspace ? [{ source: workspace, target: workdir, writable: true }] : [], ...mounts];
    const enter = workspace ? "" : `if [ -e ${quoted(workdir)} ]; then cd ${quoted(workdir)} || exit; fi; `;
    const [entrypoint, ...command] = limited(enter + script, { memoryMiB, streams });
    const args = [
      ...["run", "--rm", "--name", name, "--pull", "never", "--log-driver", "none", "--hostname", "sandbox"],
      ...["--security-opt", "no-new-privileges", "--memory", `${memoryMiB}m`, "--pids-limit", "4096"],
      ...streams ? ["--interactive"] : [],
      ...network ? [] : ["--network", "none"],
      ...engineFlags(engine, { seconds, owned: all.find(({ writable }) => writable)?.source }),
      ...all.flatMap(({ source, target, writable }) => ["--volume", `${source}:${target}${writable ? "" : ":ro"}`]),
      ...Object.entries(env).flatMap(([key, value]) => ["--env", `${key}=${value}`]),
      ...workspace ? ["--workdir", workdir] : ["--tmpfs", `${EMPTY_FOLDER}:mode=755`, "--workdir", EMPTY_FOLDER],
      ...["--entrypoint", entrypoint!, image.name, ...command],
    ];
    const cleanUp = (): Promise<unknown> =>
      execute(engine, ["rm", "--force", ...engine === "podman" ? ["--time", "0"] : [], name]);
    return stopIfKilled(`${engine}:${name}`, supervise({ program: engine, args, seconds, streams, cleanUp }, signal));
  };
}

/** `owned` is a folder that we made. What the container writes there must be ours to remove. */
function engineFlags(engine: Engine, { seconds, owned }: { seconds: number; owned: string | undefined }): string[] {
  if (engine === "podman") {
    // Its root is the user who runs it. The timeout ends the container even if harnesslab is killed.
    return [
      "--user",
      "0:0",
      "--http-proxy=false",
      "--security-opt",
      "label=disable",
      "--timeout",
      String(Math.ceil(seconds) + 30),
    ];
  }
  // So an image that needs root needs Podman. Docker has no timeout of its own.
  const { uid, gid } = owned && Deno.build.os === "linux" ? Deno.statSync(owned) : { uid: 0, gid: 0 };
  return ["--user", `${uid}:${gid}`, ...uid ? ["--env", "HOME=/tmp"] : []];
}
