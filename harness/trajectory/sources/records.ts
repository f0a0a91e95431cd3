/** The JSON records of a log file. A log can be far larger than memory, so they come one at a time. */
import { Buffer } from "node:buffer";
import { messageOf } from "../../input/errors.ts";
import { piecesOf } from "./bytes.ts";
import { DamagedRecord } from "./fields.ts";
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
/** Shows that a file which cannot be parsed was a log. */
export const SIGN_OF_ONE_VALUE = /[^\\]"(ATIF-v[\d.]+|model_stats|sessionID|projectHash)"/;

/** A file of one value is one line. */
export function* linesOf({ path, kind }: LogFile): Generator<Line> {
  const decoder = new TextDecoder();
  let started: Uint8Array[] = [];
  let startedBytes = 0;
  let number = 0;
  for (const piece of piecesOf(path)) {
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

export function wholeValue(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch (error) {
    if (!SIGN_OF_ONE_VALUE.test(text)) return [];
    const line = /\(line (\d+)/.exec(messageOf(error))?.[1];
    throw new DamagedRecord(`is not valid JSON${line ? `, at line ${line}` : ""}`);
  }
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
