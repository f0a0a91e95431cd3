/** The JSON records in a log's bytes. A log can be far larger than memory, so they come one at a time. */
import { Buffer } from "node:buffer";
import type { Fields } from "../../models/protocols/protocol.ts";
import { DamagedRecord, fieldsOf } from "./fields.ts";
import type { LogFile } from "./find.ts";

export interface Line {
  readonly number: number;
  readonly text: string;
  /** It has no line break yet. */
  readonly isLast: boolean;
}

const LINE_BREAK = 10;
/** In one line, or in a file that is one JSON value. */
const MAX_RECORD_BYTES = 256 * 1024 * 1024;

/** A file of one value is one line. */
export function* linesIn(pieces: Iterable<Uint8Array>, kind: LogFile["kind"] = "lines"): Generator<Line> {
  const decoder = new TextDecoder();
  let started: Uint8Array[] = [];
  let startedBytes = 0;
  let number = 0;
  for (const piece of pieces) {
    let start = 0;
    for (let end; kind === "lines" && (end = piece.indexOf(LINE_BREAK, start)) >= 0; start = end + 1) {
      const line = piece.subarray(start, end);
      const text = decoder.decode(started.length > 0 ? Buffer.concat([...started, line]) : line);
      started = [];
      startedBytes = 0;
      yield { number: ++number, text, isLast: false };
    }
    started.push(piece.slice(start));
    startedBytes += piece.length - start;
    if (startedBytes <= MAX_RECORD_BYTES) continue;
    const what = kind === "lines" ? `line ${number + 1} is` : "is one JSON value of";
    throw new DamagedRecord(`${what} more than 256 MiB, which is too large`);
  }
  yield { number: ++number, text: decoder.decode(Buffer.concat(started)), isLast: true };
}

/** Leaves out the lines that are damaged. */
export function* recordsIn(pieces: Iterable<Uint8Array>): Generator<Fields> {
  for (const { text } of linesIn(pieces)) yield* (valuesIn(text) ?? []).map(fieldsOf);
}

/** Gives nothing for a line that is damaged. An agent that resumes may write its first record with no line break before it. */
export function valuesIn(line: string): unknown[] | undefined {
  try {
    return [JSON.parse(line)];
  } catch {
    const parts = line.split(/(?<=\})\r?(?=\{"(?:timestamp|type|parentUuid)":)/).filter((part) => part.trim());
    if (parts.length === 1) return undefined;
    const values = parts.map(valuesIn);
    return values.includes(undefined) ? undefined : values.flat();
  }
}
