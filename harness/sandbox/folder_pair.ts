/**
 * Carries changes between two folders, while a sandboxed process runs in one of them.
 *
 * The host may not touch such a folder. Any part of a path can become a link between a check and its use, and Deno has no
 * `openat`. So a second sandbox does all the listing and copying. A link that it follows leads to nothing of the host's.
 */
import { posix } from "node:path";
import { groupBy } from "../math/totals.ts";
import { filesOf, parentsOf, textOf } from "./files.ts";
import { Unavailable } from "./programs.ts";
import type { Sandboxes } from "./sandboxes.ts";
import { readFiles } from "./scan.ts";
import { type Mount, quoted, type Shell } from "./shell.ts";

const FROM = "/harnesslab-from";
const TO = "/harnesslab-to";
/** Holds the script and the listing. */
const JOB = "/harnesslab-job";
const SECONDS = 600;
const NAMES_IN_ONE_COMMAND = 100;
const NO_PROGRAM = 127;

interface Status {
  readonly kind: "file" | "folder" | "other";
  readonly mode: number;
  readonly inode: string;
  /** A file's size and time in seconds. Every `cp -p` keeps those. */
  readonly content: string;
  /** Differs after any change. A folder's leaves out what is in it, and the access that the copying needs. */
  readonly version: string;
}

type Statuses = Map<string, Status>;

interface Side {
  readonly folder: string;
  /** Each path as it was when both sides last agreed on it. */
  readonly agreed: Statuses;
}

/** What is in a folder is too much to list, or the copying ran out of time. */
export class CopyFailed extends Error {}

/** Both folders must exist, and `copy` starts empty. Make one call at a time. */
export class FolderPair {
  readonly #original: Side;
  readonly #copy: Side;

  constructor(
    { original, copy }: { original: string; copy: string },
    readonly means: { shell: Shell; sandboxes: Sandboxes },
  ) {
    this.#original = { folder: original, agreed: new Map() };
    this.#copy = { folder: copy, agreed: new Map() };
  }

  updateCopy(signal: AbortSignal): Promise<void> {
    return this.#carry({ from: this.#original, to: this.#copy }, signal);
  }

  updateOriginal(signal: AbortSignal): Promise<void> {
    return this.#carry({ from: this.#copy, to: this.#original }, signal);
  }

  /** Paths that have changed only in `to` stay as they are. A file that cannot be copied is tried again the next time. */
  async #carry({ from, to }: { from: Side; to: Side }, signal: AbortSignal): Promise<void> {
    const source = { source: from.folder, target: FROM };
    const now = await this.#runAndList([], { mounts: [source], listed: FROM }, signal);
    const { cleared, copied, folders } = changesBetween(from.agreed, now);
    if (cleared.size + copied.size + folders.size === 0) return;

    const mounts = [source, { source: to.folder, target: TO, writable: true }];
    const result = await this.#runAndList(copyScript({ cleared, copied, folders }), { mounts, listed: TO }, signal);
    const isAffected = (path: string): boolean => folders.has(path) || copied.has(path) || isWithin(path, cleared);
    for (const path of new Set([...from.agreed.keys(), ...now.keys(), ...result.keys()])) {
      if (!isAffected(path)) continue;
      const made = result.get(path);
      const wanted = now.get(path);
      const hasArrived = made?.kind === wanted?.kind && made?.content === wanted?.content;
      setOrDelete(to.agreed, path, made);
      setOrDelete(from.agreed, path, hasArrived ? wanted : made && { ...made, version: "unknown" });
    }
  }

  async #runAndList(
    lines: readonly string[],
    { mounts, listed }: { mounts: readonly Mount[]; listed: string },
    signal: AbortSignal,
  ): Promise<Statuses> {
    const { shell, sandboxes } = this.means;
    const script = [
      `command -v find && command -v stat && command -v cp || exit ${NO_PROGRAM}`,
      ...lines,
      // A name may hold a line break, but no path holds "//".
      `cd ${listed} && find . -exec stat -c '%f %i %s %Y %y %z %n//' {} + > ${JOB}/listing`,
    ].join("\n");
    return await sandboxes.withFolder(filesOf({ "script.sh": script }), async (job) => {
      const { exit, stopped } = await shell({
        script: `. ${JOB}/script.sh 2>/dev/null`,
        mounts: [...mounts, { source: job, target: JOB, writable: true }],
        seconds: SECONDS,
        network: false,
      }, signal);
      if (exit === NO_PROGRAM) throw new Unavailable("The sandbox needs find, stat and cp. Add them to its image");
      const listing = readFiles(job, (path) => path === "listing").get("listing");
      if (stopped || !listing) throw new CopyFailed(`Cannot copy the workspace: ${stopped ?? "it cannot be listed"}`);
      return parseListing(textOf(listing));
    });
  }
}

function parseListing(text: string): Statuses {
  const statuses: Statuses = new Map();
  for (const line of text.split("//\n")) {
    const nameStart = line.indexOf(" ./");
    if (nameStart < 0) continue;
    const fields = line.slice(0, nameStart);
    const [hexMode, inode, size, seconds] = fields.split(" ");
    const bits = parseInt(hexMode!, 16);
    const kind = ({ 0o100000: "file", 0o040000: "folder" } as const)[bits & 0o170000] ?? "other";
    statuses.set(line.slice(nameStart + " ./".length), {
      kind,
      mode: bits & 0o7777,
      inode: inode!,
      content: kind === "file" ? `${size} ${seconds}` : "",
      version: kind === "folder" ? String(bits | 0o700) : fields,
    });
  }
  return statuses;
}

interface Changes {
  /** Removed first, with all that is in them. */
  readonly cleared: ReadonlySet<string>;
  /** With all that is in them. A file that is not cleared is written in place, for a process that has it open. */
  readonly copied: ReadonlySet<string>;
  /** The new modes of folders that stay. */
  readonly folders: ReadonlyMap<string, number>;
}

function changesBetween(before: Statuses, now: Statuses): Changes {
  const cleared = new Set<string>();
  const copied = new Set<string>();
  const folders = new Map<string, number>();
  const isLocked = (path: string): boolean => {
    const status = now.get(path);
    return status?.kind === "folder" && (status.mode & 0o500) !== 0o500;
  };
  // Sorted, so that a folder comes before what is in it.
  for (const path of [...new Set([...before.keys(), ...now.keys()])].sort()) {
    const old = before.get(path);
    const status = now.get(path);
    if (old?.version === status?.version || isWithin(path, cleared)) continue;
    if (!status) {
      // What is in a folder that cannot be read is out of sight, and not gone.
      if (!parentsOf(path).some(isLocked)) cleared.add(path);
    } else if (old?.kind === "folder" && status.kind === "folder") {
      folders.set(path, status.mode);
    } else {
      const isSameFile = old?.kind === "file" && status.kind === "file" && old.inode === status.inode;
      if (!isSameFile) cleared.add(path);
      copied.add(path);
    }
  }
  return { cleared, copied, folders };
}

/** One command for many paths, since starting a process is what takes the time. */
function copyScript({ cleared, copied, folders }: Changes): string[] {
  const lines: string[] = [];
  const paths = [...new Set([...cleared, ...copied])];
  for (const [parent, children] of groupBy(paths, posix.dirname)) {
    const target = quoted(`${TO}/${parent}`);
    lines.push(`[ -d ${target} ] || mkdir -p ${target}`, `[ -w ${target} ] || chmod u+rwx ${target}`);
    for (const old of inBatches(children.filter((path) => cleared.has(path)), TO)) {
      lines.push(`rm -rf ${old} || { chmod -R u+rwx ${old}; rm -rf ${old}; }`);
    }
    for (const sources of inBatches(children.filter((path) => copied.has(path)), FROM)) {
      lines.push(`cp -RPpf ${sources} ${target}`);
    }
  }
  for (const [path, mode] of folders) lines.push(`chmod ${(mode | 0o700).toString(8)} ${quoted(`${TO}/${path}`)}`);
  return lines;
}

/** `paths` under `root`, as lists of arguments. */
function* inBatches(paths: readonly string[], root: string): Generator<string> {
  for (let start = 0; start < paths.length; start += NAMES_IN_ONE_COMMAND) {
    yield paths.slice(start, start + NAMES_IN_ONE_COMMAND).map((path) => quoted(`${root}/${path}`)).join(" ");
  }
}

function isWithin(path: string, roots: ReadonlySet<string>): boolean {
  return roots.has(path) || parentsOf(path).some((parent) => roots.has(parent));
}

function setOrDelete(statuses: Statuses, path: string, status: Status | undefined): void {
  if (status) statuses.set(path, status);
  else statuses.delete(path);
}
