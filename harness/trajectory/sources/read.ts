/** One log file as a trajectory. Its format is told from its content. */
import { messageOf } from "../../input/errors.ts";
import type { Fields } from "../../models/protocols/protocol.ts";
import type { Trajectory } from "../trajectory.ts";
import { DamagedRecord, fieldsOf } from "./fields.ts";
import type { LogFile } from "./find.ts";
import { LogBuilder, type SeenInLogs } from "./log_builder.ts";
import { LOG_FORMATS } from "./mod.ts";

export interface ReadLog {
  readonly format: string;
  readonly project: string | undefined;
  readonly trajectory: Trajectory;
  /** Replies with no token counts. */
  readonly uncounted: number;
  readonly unknownRecords: number;
  /** Its last line was still being written. */
  readonly isUnfinished: boolean;
}

export interface FileResult {
  /** Missing for a file that is no log. */
  readonly log?: ReadLog;
  /** Each names the file, and the line if it can. */
  readonly damage: readonly string[];
}

/** In one line, or in a file that is one JSON value. */
const MAX_RECORD_BYTES = 256 * 1024 * 1024;
/** Shows that a file which cannot be parsed was a log. */
const SIGN_OF_ONE_VALUE = /[^\\]"(ATIF-v[\d.]+|model_stats|sessionID)"/;
const CHUNK_BYTES = 32 * 1024;
/** A file is no log if it shows no format in this many lines. */
const LINES_TO_RECOGNISE = 500;

export function readLog(file: LogFile, seen: SeenInLogs): FileResult {
  const reading = new Reading(file.path, seen);
  try {
    if (file.isOneValue) readWhole(file, reading);
    else readLines(file, reading);
  } catch (error) {
    return reading.result([
      `${file.path}: ${error instanceof DamagedRecord ? "" : "cannot be read: "}${messageOf(error)}`,
    ]);
  }
  return reading.result([]);
}

function readWhole({ path, bytes }: LogFile, reading: Reading): void {
  if (bytes > MAX_RECORD_BYTES) throw new DamagedRecord("is one JSON value of more than 256 MiB, which is too large");
  const text = new TextDecoder().decode(Deno.readFileSync(path));
  try {
    reading.add(JSON.parse(text), 1);
  } catch (error) {
    if (!SIGN_OF_ONE_VALUE.test(text)) return;
    const line = /\(line (\d+)/.exec(messageOf(error))?.[1];
    throw new DamagedRecord(`is not valid JSON${line ? `, at line ${line}` : ""}`);
  }
}

function readLines({ path }: LogFile, reading: Reading): void {
  const file = Deno.openSync(path);
  const buffer = new Uint8Array(CHUNK_BYTES);
  const decoder = new TextDecoder();
  let unfinished = "";
  let number = 0;
  try {
    for (let count = file.readSync(buffer); count; count = file.readSync(buffer)) {
      const lines = decoder.decode(buffer.subarray(0, count), { stream: true }).split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop()!;
      for (const line of lines) reading.addLine(line, { number: ++number, isWhole: true });
      if (!reading.format && number > LINES_TO_RECOGNISE) return;
      if (unfinished.length > MAX_RECORD_BYTES) throw new DamagedRecord(`line ${number + 1} is longer than 256 MiB`);
    }
    reading.addLine(unfinished, { number: ++number, isWhole: false });
  } finally {
    file.close();
  }
}

class Reading {
  format: string | undefined;
  readonly #log: LogBuilder;
  #read: ((record: Fields) => boolean) | undefined;
  /** The records before the one that shows the format. */
  readonly #waiting: [Fields, number][] = [];
  readonly #damage: string[] = [];
  #unknownRecords = 0;
  #isUnfinished = false;

  constructor(readonly path: string, seen: SeenInLogs) {
    this.#log = new LogBuilder(seen);
  }

  addLine(line: string, { number, isWhole }: { number: number; isWhole: boolean }): void {
    const values = valuesIn(line);
    if (values) { for (const value of values) this.add(value, number); }
    else if (!this.format && line.startsWith("{") && SIGN_OF_ONE_VALUE.test(line)) {
      throw new DamagedRecord("is not valid JSON");
    } else if (isWhole) this.#damage.push(`${this.path}:${number}: is not valid JSON`);
    else this.#isUnfinished = true;
  }

  add(value: unknown, number: number): void {
    const record = fieldsOf(value);
    if (this.#read) return this.#apply(record, number);
    this.#waiting.push([record, number]);
    this.format = Object.keys(LOG_FORMATS).find((name) => LOG_FORMATS[name]!.recognises(record));
    if (!this.format) return;
    this.#read = LOG_FORMATS[this.format]!.reader(this.#log);
    for (const [record, number] of this.#waiting.splice(0)) this.#apply(record, number);
  }

  result(faults: readonly string[]): FileResult {
    const { format } = this;
    if (!format) return { damage: faults };
    const { project, trajectory, uncounted } = this.#log;
    const log = {
      format,
      project,
      trajectory,
      uncounted,
      unknownRecords: this.#unknownRecords,
      isUnfinished: this.#isUnfinished,
    };
    return { log, damage: [...this.#damage, ...faults] };
  }

  #apply(record: Fields, number: number): void {
    try {
      if (!this.#read!(record)) this.#unknownRecords++;
      for (const fault of this.#log.damage.splice(0)) this.#damage.push(`${this.path}: ${fault}`);
    } catch (error) {
      if (!(error instanceof DamagedRecord)) throw error;
      this.#damage.push(`${this.path}:${number}: ${error.message}`);
    }
  }
}

/** Gives nothing for a line that is damaged. An agent that resumes may write its first record with no line break before it. */
function valuesIn(line: string): unknown[] | undefined {
  try {
    return [JSON.parse(line)];
  } catch {
    const parts = line.split(/(?<=\})\r?(?=\{"(?:timestamp|type|parentUuid)":)/).filter((part) => part.trim());
    if (parts.length === 1) return undefined;
    const values = parts.map(valuesIn);
    return values.includes(undefined) ? undefined : values.flat();
  }
}
