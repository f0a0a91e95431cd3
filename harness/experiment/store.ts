/** An experiment's folder. */
import { join } from "node:path";
import { UsageError } from "../input/errors.ts";
import { hash } from "../input/hash.ts";
import { isFree } from "../sandbox/files.ts";
import type { Plan } from "./plan.ts";
import type { EpisodeKey, EpisodeRecord } from "./record.ts";

/** A name for an episode that is safe as a file name and is no other episode's. */
export function episodeId({ task, arm, run }: EpisodeKey): string {
  const safe = (name: string): string =>
    /^[\w@-]{1,60}$/.test(name) ? name : `${name.replace(/[^\w@-]/g, "_").slice(0, 50)}-${hash(name).slice(0, 8)}`;
  return `${safe(task)}.${safe(arm)}.${run}`;
}

/** A file that is appended to, and holds each line as soon as `write` returns. */
export class LineFile {
  readonly #file: Deno.FsFile;

  constructor(path: string) {
    this.#file = Deno.openSync(path, { create: true, append: true });
  }

  write(text: string): void {
    let bytes = new TextEncoder().encode(text);
    while (bytes.length > 0) bytes = bytes.subarray(this.#file.writeSync(bytes));
  }

  close(): void {
    this.#file.close();
  }
}

export class Store {
  readonly #episodes: LineFile;

  private constructor(readonly folder: string) {
    Deno.mkdirSync(join(folder, "traces"), { recursive: true });
    this.#episodes = new LineFile(join(folder, "episodes.jsonl"));
  }

  /** Starts an experiment in `out`, or in a new folder under results/. */
  static create(plan: Plan, out: string | undefined): Store {
    const folder = newFolder(out, plan.backend);
    Deno.writeTextFileSync(join(folder, "experiment.json"), `${JSON.stringify(plan, null, 2)}\n`, { createNew: true });
    return new Store(folder);
  }

  /** Opens the trace of an episode. `name` is its path inside the folder. */
  openTrace(key: EpisodeKey): { name: string; file: LineFile } {
    const name = `traces/${episodeId(key)}.jsonl`;
    return { name, file: new LineFile(join(this.folder, name)) };
  }

  add(record: EpisodeRecord): void {
    this.#episodes.write(`${JSON.stringify(record)}\n`);
  }

  close(): void {
    this.#episodes.close();
  }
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
  if (!isFree(folder)) throw new UsageError(`${folder} already exists and is not an empty folder. Give another --out`);
  return folder;
}
