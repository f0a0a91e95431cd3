/** The interactive agent's stored conversations. Each is a trace in a folder of its own, and only ever grows. */
import { join } from "node:path";
import { z } from "zod";
import { isUserTurn } from "../agent/messages.ts";
import type { Config } from "../experiment/settings.ts";
import { UsageError } from "../input/errors.ts";
import { checked, readJson } from "../input/json.ts";
import { entriesOf, statOf } from "../sandbox/files.ts";
import { makeFolderPrivate, PRIVATE_FILE } from "../sandbox/private_files.ts";
import type { TraceEvent } from "../trajectory/events.ts";
import { lockFolder } from "../trajectory/line_file.ts";
import { readTrace, TraceFile } from "../trajectory/trace.ts";
import { STATE_FOLDER } from "./visibility.ts";

const ROOT = join(STATE_FOLDER, "conversations");

/** conversation.json. */
export interface About {
  readonly version: 1;
  /** The defaults when it is resumed. */
  readonly config: Config;
  readonly arm: string;
  readonly branched_from?: { readonly id: number; readonly turn: number };
}

export interface StoredConversation {
  readonly id: number;
  readonly about: About;
  readonly events: readonly TraceEvent[];
}

const shape = z.object({
  version: z.literal(1, "is not a version that this harnesslab reads. Upgrade it"),
  config: z.object({}),
  arm: z.string(),
});

export function storedIds(): number[] {
  const names = statOf(ROOT) ? entriesOf(ROOT).map(({ name }) => name) : [];
  return names.filter((name) => /^\d+$/.test(name) && statOf(join(ROOT, name, "events.jsonl"))).map(Number).sort((
    a,
    b,
  ) => a - b);
}

/** `wanted` is a number, or "last" for the one that was last spoken in. */
export function readStored(wanted: string): StoredConversation {
  const ids = storedIds();
  const touched = (id: number): number => statOf(join(ROOT, `${id}`, "events.jsonl"))!.mtime?.getTime() ?? 0;
  const id = wanted.toLowerCase() === "last"
    ? ids.toSorted((a, b) => touched(a) - touched(b)).at(-1)
    : ids.find((id) => `${id}` === wanted);
  if (id === undefined) {
    throw new UsageError(`This folder has no conversation "${wanted}". See them with: agent --list`);
  }
  const place = join(ROOT, `${id}`, "conversation.json");
  return {
    id,
    about: checked<About>(readJson(place), { shape, place }),
    events: readTrace(join(ROOT, `${id}`, "events.jsonl")),
  };
}

export function turnsIn(events: readonly TraceEvent[]): string[] {
  return events.flatMap((event) =>
    event.type === "message" && isUserTurn(event.message) ? [event.message.content] : []
  );
}

/** The events up to the end of `turn`. The calls stay with the conversation that paid for them. */
export function throughTurn(events: readonly TraceEvent[], turn: number): TraceEvent[] {
  const turns = turnsIn(events).length;
  if (!Number.isInteger(turn) || turn < 0 || turn > turns) {
    throw new UsageError(`Give the last turn to keep, from 0 to ${turns}`);
  }
  let seen = 0;
  return events.filter((event) => (seen += turnsIn([event]).length) <= turn && event.type !== "call");
}

/** A conversation that is open for writing. No other process can open it meanwhile. */
export class ConversationLog {
  readonly events: TraceEvent[] = [];
  readonly #trace: TraceFile;

  private constructor(readonly id: number, readonly lock: Deno.FsFile, start: readonly TraceEvent[]) {
    // This also covers the saved copies of files, and conversations that an earlier version stored.
    makeFolderPrivate(STATE_FOLDER);
    this.#trace = new TraceFile(join(ROOT, `${id}`, "events.jsonl"), { isPrivate: true });
    for (const event of [...this.#trace.earlier, ...start]) this.write(event);
    this.#trace.replaceEarlier();
  }

  static async open(id: number): Promise<ConversationLog> {
    return new ConversationLog(id, await lockFolder(join(ROOT, `${id}`)), []);
  }

  static async create(about: About, start: readonly TraceEvent[]): Promise<ConversationLog> {
    Deno.mkdirSync(ROOT, { recursive: true });
    for (let id = (storedIds().at(-1) ?? 0) + 1;; id++) {
      try {
        Deno.mkdirSync(join(ROOT, `${id}`));
      } catch (error) {
        if (error instanceof Deno.errors.AlreadyExists) continue;
        throw error;
      }
      Deno.writeTextFileSync(
        join(ROOT, `${id}`, "conversation.json"),
        `${JSON.stringify(about, null, 2)}\n`,
        PRIVATE_FILE,
      );
      return new ConversationLog(id, await lockFolder(join(ROOT, `${id}`)), start);
    }
  }

  readonly write = (event: TraceEvent): void => {
    this.events.push(event);
    this.#trace.write(event);
  };

  close(): void {
    this.#trace.close();
    this.lock.close();
  }
}
