/** What differs between two states of a repository, as tests and as solution. */
import { diffLines } from "diff";
import type { FileData } from "../../sandbox/file_data.ts";
import { type Files, isSameFile, sameBytes, textAt, textOf } from "../../sandbox/files.ts";
import { testPathsIn } from "./file_kinds.ts";

/** A renamed file is one that is removed and one that is written. */
export interface Edits {
  readonly written: Files;
  readonly removed: readonly string[];
}

export interface Change {
  readonly before: Files;
  readonly after: Files;
  /** Every test file of either state, changed or not. */
  readonly testPaths: ReadonlySet<string>;
  readonly tests: Edits;
  readonly solution: Edits;
}

export function changeBetween(
  before: Files,
  after: Files,
  { testPaths = testPathsIn(new Map([...before, ...after])) }: { testPaths?: ReadonlySet<string> } = {},
): Change {
  const { written, removed } = editsBetween(before, after);
  const only = (wanted: boolean): Edits => ({
    written: new Map([...written].filter(([path]) => testPaths.has(path) === wanted)),
    removed: removed.filter((path) => testPaths.has(path) === wanted),
  });
  return { before, after, testPaths, tests: only(true), solution: only(false) };
}

export function editsBetween(before: Files, after: Files): Edits {
  return {
    written: new Map([...after].filter(([path, file]) => !isSameFile(file, before.get(path)))),
    removed: [...before.keys()].filter((path) => !after.has(path)),
  };
}

export function pathsOf({ written, removed }: Edits): string[] {
  return [...written.keys(), ...removed];
}

export function withEdits(files: Files, { written, removed }: Edits): Files {
  const result = new Map([...files, ...written]);
  for (const path of removed) result.delete(path);
  return result;
}

/** Whether `textOf` gives all of it. It does not for a picture, or for a text with a byte order mark. */
export function isPlainText(file: FileData): boolean {
  const text = textOf(file);
  return !text.includes("\0") && sameBytes(file, { ...file, bytes: new TextEncoder().encode(text) });
}

/** A diff with more edits takes too long, so the file then counts as new. */
export const MAX_EDITS = 5000;

/** The lines that a file gains. */
export function addedLines({ before, after }: Pick<Change, "before" | "after">, path: string): string[] {
  const now = textAt(after, path);
  if (now.includes("\0")) return [];
  const parts = diffLines(textAt(before, path), now, { maxEditLength: MAX_EDITS }) ?? [{ added: true, value: now }];
  return parts.filter(({ added }) => added).flatMap(({ value }) => value.replace(/\r?\n$/, "").split(/\r?\n/));
}

/** Without the lines that are only a comment. */
export function addedCode(change: Pick<Change, "before" | "after">, path: string): string[] {
  return addedLines(change, path).filter((line) => !/^\s*(#|\/\/|\/?\*)/.test(line));
}
