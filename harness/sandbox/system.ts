/** The `system` sandbox: bubblewrap, with the host's toolchains to read and only the workspace to write. */
import { posix } from "node:path";
import { messageOf } from "../input/errors.ts";
import { isLink, parentsOf } from "./files.ts";
import { execute, Unavailable } from "./programs.ts";
import { type Command, limited, type Mount, type Shell, supervise } from "./shell.ts";

export const WORKDIR = "/workspace";

const TOOLCHAINS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
/** /etc also holds secrets, so only these parts of it are shown. */
const SETTINGS = [
  ...[
    "alternatives",
    "ld.so.cache",
    "ld.so.conf",
    "ld.so.conf.d",
    "passwd",
    "group",
    "nsswitch.conf",
    "hosts",
    "os-release",
  ],
  ...[
    "resolv.conf",
    "ssl/certs",
    "ssl/openssl.cnf",
    "pki/tls/certs",
    "pki/ca-trust",
    "ca-certificates",
    "python3",
    "java",
  ],
  ...[11, 17, 21, 25].map((version) => `java-${version}-openjdk`),
].map((name) => `/etc/${name}`);
export const SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/local/go/bin:/usr/sbin:/usr/bin:/sbin:/bin";
const SCRATCH_BYTES = String(2 ** 30);
/**
 * The sandbox's first process. Linux reports its end only when all the others have ended. With its own first process,
 * bubblewrap would return while some are still running. This one runs the command, and keeps quiet if that is killed.
 */
const FIRST_PROCESS = ["/bin/sh", "-c", `exec 3>&2 2>/dev/null; (exec "$@" 2>&3 3>&-); exit $?`, "sh"];

export interface SystemOptions {
  readonly memoryMiB: number;
  /** Folders that must stay out of sight even if they lie among the toolchains. */
  readonly secrets: readonly string[];
}

export function systemShell(options: SystemOptions): Shell {
  return (command, signal) =>
    supervise({
      program: "bwrap",
      args: systemArguments(command, options),
      seconds: command.seconds,
      streams: command.streams,
      endInside: killFirstProcess,
    }, signal);
}

/**
 * Kills the child of the bubblewrap that has this `pid`, which then waits for the whole sandbox to end. Deno may signal
 * only its own children, so a shell that sees the host's processes does it.
 */
async function killFirstProcess(pid: number): Promise<boolean> {
  const script = [
    // Another namespace's /proc would name other processes.
    "[ /proc/self -ef /proc/$$ ] || exit 1",
    `while first=$(cat /proc/${pid}/task/${pid}/children); do kill -KILL $first && exit; done`,
    "exit 1",
  ].join("\n");
  const view = [...TOOLCHAINS, "/proc"].flatMap((path) => ["--ro-bind-try", path, path]);
  const options = ["--die-with-parent", "--setenv", "PATH", SYSTEM_PATH];
  return (await execute("bwrap", [...view, ...options, "/bin/sh", "-c", script])).ok;
}

/** bubblewrap makes a mount's folder on the host's side, where an older release follows a link that is on the way. */
function isBehindLink({ target }: Mount, { workspace, mounts = [] }: Command): boolean {
  const path = posix.relative(WORKDIR, target);
  if (!workspace || path === "" || path.split("/")[0] === "..") return false;
  for (const part of [...parentsOf(path), path]) {
    if (isLink(posix.join(workspace, part))) return true;
    // Below another mount, the workspace's own files are out of the way.
    if (mounts.some((other) => posix.relative(WORKDIR, other.target) === part)) return false;
  }
  return false;
}

function systemArguments(command: Command, { memoryMiB, secrets }: SystemOptions): string[] {
  const { script, workspace, env, network } = command;
  const mounts = (command.mounts ?? []).filter((mount) => !isBehindLink(mount, command));
  const exposed = secrets.filter((path) => TOOLCHAINS.some((folder) => path.startsWith(`${folder}/`)));
  const masks = [...new Set(exposed)].filter((path) => !exposed.some((other) => path.startsWith(`${other}/`)));
  return [
    ...[
      "--unshare-all",
      ...network ? ["--share-net"] : [],
      "--as-pid-1",
      "--die-with-parent",
      "--new-session",
      "--cap-drop",
      "ALL",
    ],
    ...["--hostname", "sandbox", "--clearenv", "--proc", "/proc", "--dev", "/dev"],
    ...[...TOOLCHAINS, ...SETTINGS].flatMap((path) => ["--ro-bind-try", path, path]),
    ...masks.flatMap((path) => ["--tmpfs", path, "--remount-ro", path]),
    ...["/tmp", "/dev/shm"].flatMap((path) => ["--size", SCRATCH_BYTES, "--tmpfs", path]),
    ...workspace ? ["--bind", workspace, WORKDIR, "--chdir", WORKDIR] : [],
    ...mounts.flatMap(({ source, target, writable }) => [writable ? "--bind" : "--ro-bind", source, target]),
    ...["--remount-ro", "/dev", "--remount-ro", "/"],
    ...Object.entries({ PATH: SYSTEM_PATH, HOME: "/tmp", LANG: "C.UTF-8", ...env }).flatMap((
      pair,
    ) => ["--setenv", ...pair]),
    ...FIRST_PROCESS,
    ...limited(script, { memoryMiB, streams: command.streams }),
  ];
}

/** Refuses unless bubblewrap works here. Nothing ever runs unconfined in its place. */
export async function requireSystem(signal: AbortSignal): Promise<void> {
  try {
    await systemShell({ memoryMiB: 512, secrets: [] })({ script: "true", seconds: 60 }, signal);
  } catch (error) {
    signal.throwIfAborted();
    const complaint = messageOf(error);
    throw new Unavailable(`The system sandbox does not work here: ${complaint}.\n${adviceFor(complaint)}`);
  }
}

function adviceFor(complaint: string): string {
  const container = "add --image NAME to run these tasks in a container";
  // AppArmor lets bubblewrap make its namespaces, and then refuses the first thing that it does in them.
  if (/loopback: Failed RTM_NEW(ADDR|LINK)|setting up [ug]id map: Permission denied/.test(complaint)) {
    return [
      "The usual cause is AppArmor, which blocks bubblewrap on Ubuntu 24.04. To allow it:",
      "  sudo apt install apparmor-profiles",
      "  sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/",
      "  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict",
      `Or ${container}`,
    ].join("\n");
  }
  if (/Creating new namespace failed|No permissions to creat/.test(complaint)) {
    return "This machine, or the container that harnesslab is in, forbids user namespaces. " +
      `Allow them, or ${container}`;
  }
  return `On Linux, install bubblewrap 0.7 or later. Elsewhere, ${container}`;
}
