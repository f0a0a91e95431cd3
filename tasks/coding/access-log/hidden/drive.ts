import { readdirSync, readFileSync } from "node:fs";
import { parseLog } from "../src/log.ts";
import { parseLine } from "../src/parse.ts";

/** The named fields of each line's entry, or null for a bad line. */
export function fields(names: string[], lines: string[]) {
  return lines.map((line) => {
    const entry = parseLine(line);
    return entry === null ? null : names.map((name) => entry[name]);
  });
}

/** One field of each entry of a file, and its bad lines. */
export function load(name: string, lines: string[]) {
  const { entries, rejected } = parseLog(lines.join("\n"));
  return { kept: entries.map((entry) => entry[name]), rejected };
}

export function hasSample(): boolean {
  return readdirSync("samples").some((name) => {
    const { entries, rejected } = parseLog(readFileSync(`samples/${name}`, "utf8"));
    return entries.length >= 4 && rejected.length === 1 && entries.some((entry) => entry.cached) &&
      entries.some((entry) => entry.attempts > 1);
  });
}
