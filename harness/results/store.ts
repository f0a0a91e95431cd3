/** Writing an experiment's folder, so that a crash at any moment loses nothing that was finished. */
import { join, relative, resolve } from "node:path";
import type { Plan } from "../experiment/plan.ts";
import { UsageError } from "../input/errors.ts";
import { wholeLength } from "../input/json.ts";
import { hash } from "../math/hash.ts";
import { entriesOf, statOf } from "../sandbox/files.ts";
import type { EpisodeKey, EpisodeRecord } from "./record.ts";

const LOCK_WAIT_MS = 2000;

/** A name for an episode that is safe as a file name and is no other episode's. */
export function episodeId({ task, arm, run }: EpisodeKey): string {
  const safe = (name: string): string =>
    /^\w[\w@-]{0,59}$/.test(name) ? name : `${name.replace(/^-|[^\w@-]/g, "_").slice(0, 50)}-${hash(name).slice(0, 8)}`;
  return `${safe(task)}.${safe(arm)}.${run}`;
}

/** A file that holds each line as soon as `write` returns. */
export class LineFile {
  readonly #file: Deno.FsFile;
  #failure: unknown;

  constructor(path: string, mode: "append" | "replace") {
    this.#file = Deno.openSync(path, {
      create: true,
      write: true,
      append: mode === "append",
      truncate: mode === "replace",
    });
  }

  /** After one failure it takes nothing more, so only its last line can ever be torn. */
  write(text: string): void {
    if (this.#failure) throw this.#failure;
    try {
      let bytes = new TextEncoder().encode(text);
      while (bytes.length > 0) bytes = bytes.subarray(this.#file.writeSync(bytes));
    } catch (error) {
      throw this.#failure = error;
    }
  }

  close(): void {
    this.#file.close();
  }
}

export class ResultFolder {
  readonly #lock: Deno.FsFile;
  readonly #episodes: LineFile;

  private constructor(readonly folder: string, lock: Deno.FsFile) {
    this.#lock = lock;
    const path = join(folder, "episodes.jsonl");
    const bytes = statOf(path) ? Deno.readFileSync(path) : new Uint8Array();
    const whole = wholeLength(bytes);
    if (whole < bytes.length) Deno.truncateSync(path, whole);
    this.#episodes = new LineFile(path, "append");
    if (whole > 0 && bytes[whole - 1] !== 10) this.#episodes.write("\n");
    Deno.mkdirSync(join(folder, "traces"), { recursive: true });
  }

  /** Starts an experiment in `out`, or in a new folder under results/. */
  static async create(plan: Plan, out: string | undefined): Promise<ResultFolder> {
    const folder = newFolder(out, plan.backend);
    const lock = await lockFolder(folder);
    // Another process may have run a whole experiment here while we waited.
    newFolder(folder, "");
    savePlan(folder, { ...plan, started_in: relative(resolve(folder), Deno.cwd()) || "." });
    return new ResultFolder(folder, lock);
  }

  /** Opens an experiment to go on with it. */
  static async open(folder: string): Promise<ResultFolder> {
    return new ResultFolder(folder, await lockFolder(folder));
  }

  add(record: EpisodeRecord): void {
    this.#episodes.write(`${JSON.stringify(record)}\n`);
  }

  close(): void {
    this.#episodes.close();
    this.#lock.close();
  }
}

export function savePlan(folder: string, plan: Plan): void {
  Deno.writeTextFileSync(join(folder, ".draft"), `${JSON.stringify(plan, null, 2)}\n`);
  Deno.renameSync(join(folder, ".draft"), join(folder, "experiment.json"));
}

/** The system holds the lock for as long as the file is open, so one that a killed process held is never stale. */
export async function lockFolder(folder: string): Promise<Deno.FsFile> {
  const file = Deno.openSync(join(folder, ".lock"), { create: true, write: true });
  let timer: ReturnType<typeof setTimeout> | undefined;
  const locking = file.lock(true).then(() => true);
  const locked = await Promise.race([locking, new Promise((resolve) => timer = setTimeout(resolve, LOCK_WAIT_MS))]);
  clearTimeout(timer);
  if (locked) return file;
  locking.finally(() => file.close());
  throw new UsageError(`Another process is writing ${folder}. Wait for it, or stop it`);
}

/** Makes the folder `out`, which must be new or empty, or else one under results/ with `label` in its name. */
export function newFolder(out: string | undefined, label: string): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  const folder = out ?? join("results", `${time}-${label}-${crypto.randomUUID().slice(0, 4)}`);
  try {
    Deno.mkdirSync(folder, { recursive: true });
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
  }
  if (statOf(folder)?.isDirectory && entriesOf(folder).every(({ name }) => name === ".lock" || name === ".draft")) {
    return folder;
  }
  const resume = statOf(join(folder, "experiment.json")) ? `, or go on with --resume ${folder}` : "";
  throw new UsageError(`${folder} already exists and is not an empty folder. Give another --out${resume}`);
}
