import type { z } from "zod";
import { UsageError } from "./errors.ts";
import { decodeText, readUserFile } from "./files.ts";
import { mainIssue, plainIssue } from "./schema.ts";

export function parseJson(text: string, place: string, fix = "Fix it, or restore the file"): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new UsageError(`${place}: is not valid JSON. ${fix}`);
  }
}

export function readJson(path: string): unknown {
  return parseJson(decodeText(readUserFile(path), path), path);
}

/** The values of a JSON Lines text. Blank lines do not count. */
export function parseJsonLines(text: string, name: string): { value: unknown; line: number }[] {
  return text.split(/\r\n?|\n/).flatMap((text, index) =>
    text.trim()
      ? [{ value: parseJson(text, `${name}:${index + 1}`, "Each line must be one whole object"), line: index + 1 }]
      : []
  );
}

/** How many of a log's bytes are whole lines. A last line that a crash or a full disk cut short never happened. */
export function wholeLength(bytes: Uint8Array): number {
  const end = bytes.lastIndexOf(10) + 1;
  try {
    JSON.parse(new TextDecoder().decode(bytes.subarray(end)));
    return bytes.length;
  } catch {
    return end;
  }
}

/** Reads a log that we append to. */
export function readJsonLines(path: string): { value: unknown; line: number }[] {
  const bytes = readUserFile(path);
  return parseJsonLines(decodeText(bytes.subarray(0, wholeLength(bytes)), path), path);
}

/** `value` itself, once it is known to have `shape`. */
export function checked<T>(value: unknown, { shape, place }: { shape: z.ZodType; place: string }): T {
  parsed(value, { shape, place });
  return value as T;
}

/** What `shape` makes of `value`. */
export function parsed<T>(value: unknown, { shape, place }: { shape: z.ZodType<T>; place: string }): T {
  const { data, error } = shape.safeParse(value, { error: plainIssue });
  if (!error) return data;
  const { path, message } = mainIssue(error.issues);
  throw new UsageError(`${place}: ${[path.join("."), message].filter(Boolean).join(": ")}`);
}
