/** A log file as trajectories. Its format is told from its content. */
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../input/errors.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import { piecesOf, readablePiecesOf } from "./bytes.ts";
import { DamagedRecord, fieldsOf } from "./fields.ts";
import type { LogFile } from "./find.ts";
import type { LogReader, OtherLogs } from "./format.ts";
import { linesIn, recordsIn, valuesIn } from "./lines.ts";
import { type Load, LogBuilder } from "./log_builder.ts";
import { LOG_FORMATS } from "./mod.ts";
import { sessionsInStore } from "./opencode_store.ts";

export interface ReadLog {
  /** For a conversation in a database, the path and `#ID`. */
  readonly file: string;
  /** Missing for a file that is no log. */
  readonly format: string | undefined;
  readonly log: LogBuilder;
  readonly unknownRecords: number;
  /** Its last line was still being written. */
  readonly isUnfinished: boolean;
  /** Each names the file, and the line if it can. */
  readonly damage: readonly string[];
}

export interface ReadOptions {
  readonly load: Load;
  readonly others: OtherLogs;
}

/** A file is no log if it shows no format in this many lines. */
const LINES_TO_RECOGNISE = 500;
/** Shows that a file which cannot be parsed was a log. */
const SIGN_OF_ONE_VALUE = /[^\\]"(ATIF-v[\d.]+|model_stats|sessionID|projectHash)"/;
const PAUSE_EVERY_MS = 100;

let pausedAt = performance.now();

/** One for each conversation in the file, and at least one. */
export async function* readLogs(file: LogFile, options: ReadOptions): AsyncGenerator<ReadLog> {
  await pauseIfDue();
  const reading = new Reading(file.path, options);
  let sessions = 0;
  try {
    if (file.kind !== "sqlite") { for (const part of [file, ...file.parts]) reading.addFile(part); }
    for await (const session of file.kind === "sqlite" ? sessionsInStore(file.path) : []) {
      await pauseIfDue();
      sessions++;
      const own = new Reading(`${file.path}#${session.info.id}`, options);
      own.add(session, 1);
      yield own.finish();
    }
  } catch (error) {
    reading.fault = `${reading.path}: ${error instanceof DamagedRecord ? "" : "cannot be read: "}${messageOf(error)}`;
  }
  if (sessions === 0 || reading.fault) yield reading.finish();
}

/** Lets Ctrl-C and another thread's messages in. Deno can hold those back for seconds after a `setImmediate`. */
async function pauseIfDue(): Promise<void> {
  if (performance.now() - pausedAt < PAUSE_EVERY_MS) return;
  await sleep(0);
  pausedAt = performance.now();
}

export function otherLogs(files: readonly LogFile[]): OtherLogs {
  // Of two copies, the longer comes first.
  const byId = new Map(files.toReversed().map((file) => [file.id, file]));
  return {
    has: (id) => byId.has(id),
    ancestorOf(id) {
      const line = new Set([id]);
      for (const member of line) line.add(byId.get(member)?.parent ?? member);
      return [...line].at(-1)!;
    },
    recordsOf: (id) => byId.has(id) ? recordsIn(readablePiecesOf(byId.get(id)!.path)) : [],
  };
}

class Reading {
  /** Of the file that is being read. */
  path: string;
  /** What ended the reading. */
  fault: string | undefined;
  readonly #log: LogBuilder;
  #format: string | undefined;
  #reader: LogReader | undefined;
  /** The records before the one that shows the format. */
  readonly #waiting: [Fields, number][] = [];
  readonly #damage: string[] = [];
  #unknownRecords = 0;
  #isUnfinished = false;

  constructor(readonly file: string, readonly options: ReadOptions) {
    this.path = file;
    this.#log = new LogBuilder(options.load);
  }

  addFile(file: LogFile): void {
    this.path = file.path;
    for (const { number, isLast, text } of linesIn(piecesOf(file.path), file.kind)) {
      const values = file.kind === "lines" ? valuesIn(text) : wholeValue(text);
      if (values) { for (const value of values) this.add(fieldsOf(value), number); }
      else if (!this.#format && text.startsWith("{") && SIGN_OF_ONE_VALUE.test(text)) {
        throw new DamagedRecord("is not valid JSON");
      } else if (isLast) this.#isUnfinished = true;
      else this.#damage.push(`${this.path}:${number}: is not valid JSON`);
      if (!this.#format && number > LINES_TO_RECOGNISE) return;
    }
  }

  add(record: Fields, number: number): void {
    if (this.#reader) return this.#apply(record, number);
    this.#waiting.push([record, number]);
    this.#format = Object.keys(LOG_FORMATS).find((name) => LOG_FORMATS[name]!.recognises(record));
    if (!this.#format) return;
    const format = LOG_FORMATS[this.#format]!;
    this.#log.project = format.projectOf?.(this.file);
    this.#reader = format.reader(this.#log, this.options.others);
    for (const [record, number] of this.#waiting.splice(0)) this.#apply(record, number);
  }

  finish(): ReadLog {
    this.#reader?.finish?.();
    return {
      file: this.file,
      format: this.#format,
      log: this.#log,
      unknownRecords: this.#unknownRecords,
      isUnfinished: this.#isUnfinished,
      damage: [...this.#format ? this.#damage : [], ...this.fault ? [this.fault] : []],
    };
  }

  #apply(record: Fields, number: number): void {
    try {
      if (!this.#reader!.read(record)) this.#unknownRecords++;
      for (const fault of this.#log.damage.splice(0)) this.#damage.push(`${this.path}: ${fault}`);
    } catch (error) {
      if (!(error instanceof DamagedRecord)) throw error;
      this.#damage.push(`${this.path}:${number}: ${error.message}`);
    }
  }
}

function wholeValue(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch (error) {
    if (!SIGN_OF_ONE_VALUE.test(text)) return [];
    const line = /\(line (\d+)/.exec(messageOf(error))?.[1];
    throw new DamagedRecord(`is not valid JSON${line ? `, at line ${line}` : ""}`);
  }
}
