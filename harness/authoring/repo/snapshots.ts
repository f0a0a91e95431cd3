/** Stored output that tests compare with, letter for letter. */
import { fileOf, type Files, textOf } from "../../sandbox/files.ts";
import { literalPattern } from "../../text/literal_pattern.ts";
import { addedLines, type Change, isPlainText } from "./change.ts";
import { isTestByItself } from "./file_kinds.ts";

const SNAPSHOT_PATH = /snapshot|\.(snap|ambr)$|golden|expected|baseline|(^|\/)output\.\w+$/i;
const INLINE_SNAPSHOT = /(?<=InlineSnapshot\(\s*`)(?:[^`\\]|\\[^])*(?=`)/g;
/** Where a statement starts, in the usual languages. Prose and data rarely have these. */
const STATEMENT = new RegExp(
  [
    /\b(const|let|var) [\w${[][^=\n]* = /,
    /\b(function\*?|def|func|fn) ?[\w$]*\(/,
    /\b(if|for|while|switch) \(.*\) ?\{/,
    /\breturn .*;$/,
    /\b(import|export) .*\bfrom \\?["']/,
  ].map(({ source }) => `(?=${source})`).join("|"),
  "gm",
);
const TEST_TITLE = /^(exports\[|# name: )/;
const CHECKED_AS_TEXT = /(?<=\b(?:expect|assert[\w.]*)\(\s*)([\w$]+)\.toString\(\)/g;
const PYTHON_SOURCE = /getsource(?<=^[ \t].*\binspect\.getsource)/gm;

function isSnapshotFile(path: string, files: Files): boolean {
  return SNAPSHOT_PATH.test(path) && (path.endsWith(".snap") || !isTestByItself(path, files));
}

/** Makes each check of a function's own source throw. A name that the file also calls is a function's. */
function withSourceChecksSpoilt(test: string): string {
  const isCalled = (name: string): boolean => new RegExp(`(?<![\\w$.])${literalPattern(name)}\\(`).test(test);
  // Unlike an unknown name, this passes a type check, which would fail the whole file.
  const spoilt = (check: string, name: string): string => isCalled(name) ? `${check}.repeat(-1)` : check;
  return test.replace(CHECKED_AS_TEXT, spoilt).replace(PYTHON_SOURCE, "spoilt_$&");
}

/** The test files that compare code as text, with each such comparison spoilt. A test that then fails has one. */
export function spoiltCodeSnapshots({ after, testPaths }: Change): Files {
  const spoilt = (text: string): string =>
    text.split("\n").map((line) => TEST_TITLE.test(line) ? line : line.replace(STATEMENT, "spoilt_")).join("\n");
  const tests = [...after].filter(([path, file]) => testPaths.has(path) && isPlainText(file));
  return new Map(tests.flatMap(([path, file]) => {
    const text = textOf(file);
    const changed = isSnapshotFile(path, after)
      ? spoilt(text)
      : withSourceChecksSpoilt(text.replace(INLINE_SNAPSHOT, spoilt));
    return changed === text ? [] : [[path, { ...fileOf(changed), executable: file.executable }] as const];
  }));
}

/** How many lines of expected output the change adds in snapshot files. Those of code do not count, since no test of them is kept. */
export function newSnapshotLines(change: Change): number {
  const withCode = spoiltCodeSnapshots(change);
  const paths = [...change.tests.written.keys()].filter((path) => isSnapshotFile(path, change.after));
  const lines = paths.filter((path) => !withCode.has(path)).flatMap((path) => addedLines(change, path));
  return lines.filter((line) => /\w/.test(line) && !TEST_TITLE.test(line)).length;
}
