/**
 * A trace file: one JSON line for each event. So that it grows in line with its steps, a list of messages or tools may
 * hold a number, for that message of the history, or a hash, for an item that an earlier line holds. A call's input may also
 * hold `[calls back, start, length]`, for a run of messages in the input of a call shortly before.
 */
import { dirname, join, sep } from "node:path";
import type { Message } from "../agent/messages.ts";
import { UsageError } from "../input/errors.ts";
import { readJsonLines } from "../input/json.ts";
import { sizeOf } from "../sandbox/contents.ts";
import type { FileData } from "../sandbox/file_data.ts";
import { statOf } from "../sandbox/files.ts";
import type { FileChange } from "../sandbox/workspace.ts";
import { ContentFolder, type FileReference, referenceTo } from "./content_folder.ts";
import type { HistoryEvent, TraceEvent } from "./events.ts";
import { itemHash, rememberHash } from "./hashes.ts";
import { InputRuns } from "./input_runs.ts";
import { LineFile } from "./line_file.ts";
import type { Hash, Item } from "./trajectory.ts";

/** Past this, an episode's earlier versions of files are not stored. Its final files always are. */
const MAX_VERSION_BYTES = 256 * 1024 * 1024;

type ItemReference = Item | number | Hash;

interface StoredChange {
  readonly path: string;
  readonly before?: FileReference | undefined;
  readonly after?: FileReference | undefined;
}

/** In a folder of results, it has the contents of the workspaces' files. */
export const CONTENT_FOLDER = "files";

/** The file contents of an experiment's folder. */
export function contentsIn(folder: string): ContentFolder {
  return new ContentFolder(join(folder, CONTENT_FOLDER));
}

/** A trace is one folder below its experiment's. */
export function contentsOf(tracePath: string): ContentFolder {
  return contentsIn(dirname(dirname(tracePath)));
}

export interface TraceOptions {
  readonly contents?: ContentFolder;
  /** Writes only when a model call ends, and at the final diff. The lines between can be made again at no cost. */
  readonly isBatched?: boolean;
  /** Only its owner can read the file. */
  readonly isPrivate?: boolean;
}

/** Writes a trace. An earlier trace at the same path stays whole until the new one has caught up with it. */
export class TraceFile {
  /** The events of an earlier start. */
  readonly earlier: readonly TraceEvent[];
  readonly #file: LineFile;
  readonly #contents: ContentFolder;
  readonly #positions = new Map<Item, number>();
  readonly #written = new Set<Hash>();
  readonly #runs = new InputRuns();
  #messages = 0;
  #versionBytes = 0;
  #draft: string | undefined;
  #waiting = "";

  constructor(readonly path: string, readonly options: TraceOptions = {}) {
    this.#contents = options.contents ?? contentsOf(path);
    this.earlier = statOf(path) ? readTrace(path) : [];
    this.#draft = this.earlier.length > 0 ? `${path}.draft` : undefined;
    this.#file = new LineFile(this.#draft ?? path, "replace", options);
  }

  readonly write = (event: TraceEvent): void => {
    this.#waiting += `${JSON.stringify(this.#encode(event))}\n`;
    if (!this.options.isBatched || event.type === "call" || event.type === "diff") this.#flush();
  };

  replaceEarlier(): void {
    if (this.#draft) this.#flush();
    if (this.#draft) Deno.renameSync(this.#draft, this.path);
    this.#draft = undefined;
  }

  close(): void {
    this.#file.close();
    if (this.#draft) Deno.removeSync(this.#draft);
  }

  #flush(): void {
    const text = this.#waiting;
    this.#waiting = "";
    this.#file.write(text);
  }

  #encode(event: TraceEvent): unknown {
    const refer = (item: Item): ItemReference => this.#positions.get(item) ?? this.#byHash(item);
    switch (event.type) {
      case "message":
        this.#positions.set(event.message, this.#messages++);
        return { ...event, hash: itemHash(event.message) };
      case "rewrite":
        return { ...event, view: event.view.map(refer) };
      case "tools":
        return { ...event, tools: event.tools.map((tool) => this.#inFull(tool)) };
      case "call":
        if (!event.input) return event;
        return { ...event, input: this.#runs.encode(event.input, refer), tools: event.tools?.map(refer) };
      case "files":
        for (const file of (event.changes ?? []).flatMap(versionsIn)) this.#saveVersion(file);
        return { ...event, changes: event.changes?.map(storedChange) };
      case "diff":
        for (const { after } of event.changes ?? []) if (after) this.#contents.save(after);
        return { ...event, changes: event.changes?.map(storedChange) };
      default:
        return event;
    }
  }

  #byHash(item: Item): Item | Hash {
    return this.#written.has(itemHash(item)) ? itemHash(item) : this.#inFull(item);
  }

  #inFull(item: Item): Item {
    this.#written.add(itemHash(item));
    return "role" in item ? item : { name: item.name, description: item.description, parameters: item.parameters };
  }

  #saveVersion(file: FileData): void {
    if (this.#contents.has(file) || this.#versionBytes + sizeOf(file) > MAX_VERSION_BYTES) return;
    this.#versionBytes += sizeOf(file);
    this.#contents.save(file);
  }
}

export function versionsIn({ before, after }: FileChange): FileData[] {
  return [before, after].filter((file) => file !== undefined);
}

function storedChange({ path, before, after }: FileChange): StoredChange {
  return { path, before: before && referenceTo(before), after: after && referenceTo(after) };
}

export function readTrace(path: string): TraceEvent[] {
  const decoder = new TraceDecoder(contentsOf(path));
  return readJsonLines(path).map(({ value, line }) => decoder.decode(value, `${path}:${line}`));
}

/** Is given a trace's lines in order. Without `contents`, the changes of files are left out. */
export class TraceDecoder {
  readonly #history: Message[] = [];
  readonly #written = new Map<Hash, Item>();
  readonly #runs = new InputRuns();

  constructor(readonly contents: ContentFolder | undefined) {}

  decode(value: unknown, place: string): TraceEvent {
    const { contents } = this;
    const resolve = <T extends Item>(references: readonly (T | number | Hash)[]): T[] =>
      references.map((reference) => this.#resolve(reference, place) as T);
    const event = value as TraceEvent;
    switch (event.type) {
      case "episode":
        if (event.version === 1) return event;
        throw new UsageError(`${place}: is not of a version that this harnesslab reads. Upgrade it`);
      case "message": {
        const { hash, ...rest } = event as HistoryEvent & { hash?: Hash };
        if (hash) rememberHash(event.message, hash);
        this.#history.push(event.message);
        return rest;
      }
      case "rewrite":
        return { ...event, view: resolve(event.view) };
      case "tools":
        return { ...event, tools: resolve(event.tools) };
      case "call":
        if (!event.input) return event;
        return { ...event, input: this.#runs.decode(event.input, resolve, place), tools: resolve(event.tools ?? []) };
      case "files":
      case "diff":
        if (!event.changes) return event;
        return {
          ...event,
          changes: contents ? event.changes.map((change) => openChange(change, { contents, place })) : [],
        };
      default:
        return event;
    }
  }

  #resolve(reference: ItemReference, place: string): Item {
    if (typeof reference === "object") {
      this.#written.set(itemHash(reference), reference);
      return reference;
    }
    const item = typeof reference === "number" ? this.#history[reference] : this.#written.get(reference);
    if (!item) throw new UsageError(`${place}: names a message that no earlier line holds. Restore the file`);
    return item;
  }
}

function openChange(
  { path, before, after }: { path: string; before?: unknown; after?: unknown },
  { contents, place }: { contents: ContentFolder; place: string },
): FileChange {
  // A result folder may come from someone else, and `regrade` writes these files.
  if (path.split(sep === "/" ? "/" : /[/\\]/).some((part) => part === "" || part === "..")) {
    throw new UsageError(`${place}: names a path outside the workspace. Restore the file`);
  }
  const open = (reference: unknown): FileData | undefined => reference ? contents.open(reference, place) : undefined;
  return { path, before: open(before), after: open(after) };
}
