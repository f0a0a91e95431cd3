/** A trace file: one JSON line for each event of an episode. It grows in step with the episode. */
import type { Message } from "../agent/messages.ts";
import { UsageError } from "../input/errors.ts";
import { readJsonLines } from "../input/json.ts";
import type { EpisodeKey } from "../results/record.ts";
import { LineFile } from "../results/store.ts";
import { statOf } from "../sandbox/files.ts";
import type { Touch } from "../sandbox/touches.ts";
import type { EpisodeEvent } from "./events.ts";

export type TraceEvent =
  | (
    & { readonly type: "episode"; readonly version: 1; readonly nonce: string; readonly simulated: boolean }
    & EpisodeKey
    /** The trace of an attempt that ended in error, whose calls this one starts with. */
    & { readonly continues?: string }
  )
  | Exclude<EpisodeEvent, { type: "files" }>
  | { readonly type: "files"; readonly paths: readonly string[]; readonly touches?: readonly Touch[] }
  /** The final files against the starting ones. */
  | { readonly type: "diff"; readonly patch: string }
  /** In a conversation of `agent`: what happened to the user's files. `chat/file_log.ts` has the fields. */
  | { readonly type: "folder"; readonly [field: string]: unknown };

/**
 * Writes a trace. In a rewrite, a number stands for that message of the history. An earlier trace at the same path stays
 * whole until the new one has caught up with it.
 */
export class TraceFile {
  /** The events of an earlier start of this episode. */
  readonly earlier: readonly TraceEvent[];
  readonly #positions = new Map<Message, number>();
  readonly #file: LineFile;
  #draft: string | undefined;

  constructor(readonly path: string) {
    this.earlier = statOf(path) ? readTrace(path) : [];
    this.#draft = this.earlier.length > 0 ? `${path}.draft` : undefined;
    this.#file = new LineFile(this.#draft ?? path, "replace");
  }

  write(event: TraceEvent | EpisodeEvent): void {
    const positions = this.#positions;
    let stored: unknown = event;
    if (event.type === "message") positions.set(event.message, positions.size);
    else if (event.type === "rewrite") {
      stored = {
        ...event,
        view: event.view.map((item) => positions.get(item) ?? item),
      };
    } else if (event.type === "files" && "changes" in event) {
      stored = { type: "files", paths: event.changes.map(({ path }) => path), touches: event.touches };
    }
    this.#file.write(`${JSON.stringify(stored)}\n`);
  }

  replaceEarlier(): void {
    if (this.#draft) Deno.renameSync(this.#draft, this.path);
    this.#draft = undefined;
  }

  close(): void {
    this.#file.close();
    if (this.#draft) Deno.removeSync(this.#draft);
  }
}

export function headerOf(events: readonly TraceEvent[]): Extract<TraceEvent, { type: "episode" }> | undefined {
  return events.find((event) => event.type === "episode");
}

export function readTrace(path: string): TraceEvent[] {
  const history: Message[] = [];
  return readJsonLines(path).map(({ value }) => {
    const event = value as TraceEvent;
    if (event.type === "episode" && event.version !== 1) {
      throw new UsageError(`${path}: is not of a version that this harnesslab reads. Upgrade it`);
    }
    if (event.type === "message") history.push(event.message);
    if (event.type !== "rewrite") return event;
    return {
      ...event,
      view: event.view.map((item: Message | number) => typeof item === "number" ? history[item]! : item),
    };
  });
}
