/** Writing an experiment's folder, so that a crash at any moment loses nothing that was finished. */
import { join, relative, resolve } from "node:path";
import type { Plan } from "../experiment/plan.ts";
import { UsageError } from "../input/errors.ts";
import { wholeLength } from "../input/json.ts";
import { entriesOf, statOf } from "../sandbox/files.ts";
import { hideFromGit, makeFolderPrivate } from "../sandbox/private_files.ts";
import type { ContentFolder } from "../trajectory/content_folder.ts";
import { LineFile, lockFolder } from "../trajectory/line_file.ts";
import { contentsIn } from "../trajectory/trace.ts";
import type { EpisodeRecord } from "./record.ts";

export class ResultFolder {
  /** Shared by its traces, so that each content is checked once. */
  readonly contents: ContentFolder;
  readonly #lock: Deno.FsFile;
  readonly #episodes: LineFile;

  private constructor(readonly folder: string, lock: Deno.FsFile) {
    this.#lock = lock;
    this.contents = contentsIn(folder);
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
    const backends = new Set(Object.values(plan.models).map(({ backend }) => backend));
    const folder = newFolder(out, plan.cases ? "recompact" : [...backends].join("-"));
    // It will hold text from the user's logs.
    if (plan.cases) makeFolderPrivate(folder);
    const lock = await lockFolder(folder);
    // Another process may have run a whole experiment here while we waited.
    newFolder(folder, "");
    if (plan.cases) hideFromGit(folder);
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
