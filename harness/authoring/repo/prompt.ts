/** The prompt for a commit: its message, and what its hidden tests need that nobody could guess. */
import { posix } from "node:path";
import { sameBytes, textOf } from "../../sandbox/files.ts";
import { plural } from "../../text/format.ts";
import { addedLines, type Change } from "./change.ts";
import { isChore, isCode, isDeveloperNote, isDoc } from "./file_kinds.ts";
import { withoutGiveaways } from "./giveaways.ts";
import { neededNames } from "./needed_names.ts";
import { neededTexts } from "./needed_texts.ts";
import { testedPrivateNames } from "./private_names.ts";
import { newSnapshotLines } from "./snapshots.ts";
import { briefName } from "./symptoms.ts";
import type { Hints } from "./test_runs.ts";

export interface Prompt {
  readonly text: string;
  /** Why it probably says too little, if it does. */
  readonly thin: string | undefined;
}

const MIN_WORDS = 6;
const MAX_LINES_PER_WORD = 4;
const MAX_DOC_LINES = 25;
const MAX_LISTED = 30;
/** In the docs, it only lists names. */
const IMPORT_LINE = /^\s*(import [{*]|from [\w.]+ import |const .*\brequire\().*/gm;

export function promptFor(
  message: string,
  { change, hints }: { change: Change; hints: Hints },
): Prompt {
  const written = [...change.solution.written.keys()];
  const source = written.filter((path) => !isDoc(path) && !isChore(path));
  const tests = [...change.tests.written.keys()].flatMap((path) => addedLines(change, path)).join("\n");
  const docs = written.filter((path) => isDoc(path) && !isCode(path) && !isDeveloperNote(path))
    .flatMap((path) => addedLines(change, path));
  const fix = { change, paths: source.filter(isCode), tests };
  const documented = docs.length <= MAX_DOC_LINES ? withoutGiveaways(docs.join("\n"), fix) : "";
  const request = message.replace(/(?<=\n\s*)\S[^]*/, (body) => withoutGiveaways(body, fix)).trim();

  const lists: [string, readonly string[]][] = [
    ["Files:", fileNotes(change, tests)],
    ["The tests use these names:", neededNames(change, fix)],
    ["The tests expect these texts:", neededTexts(change, { paths: source, tests })],
    ["Some of the new tests, which you do not have, and how they fail now:", hints.symptoms],
    ["These tests expect the old behaviour. All others must still pass as they are:", hints.outdated.map(briefName)],
  ];
  const sections = lists.filter(([, items]) => items.length > 0)
    .map(([title, items]) => [title, ...listed(items)].join("\n"));
  const text = [request, documented && `The docs will say:\n${documented.replace(/^/gm, "> ")}`, ...sections];

  const words = `${request} ${documented.replace(IMPORT_LINE, "")}`.match(/[\p{L}\d][\p{L}\d_'.-]*/gu)?.length ?? 0;
  const lines = source.flatMap((path) => addedLines(change, path)).filter(isWork).length;
  const isThin = words < MIN_WORDS || lines > MAX_LINES_PER_WORD * words;
  const isCut = lists.some(([, items]) => items.length > MAX_LISTED);
  const tooMany = isCut ? `it would have to list over ${MAX_LISTED} names, texts or changed tests` : undefined;
  const snapshotLines = newSnapshotLines(change);
  const unseen = snapshotLines > 0
    ? `its hidden snapshots have ${plural(snapshotLines, "new line")} of exact output`
    : undefined;
  const helpers = testedPrivateNames(change).length > 0 ? "its tests call private helpers of the fix" : undefined;
  const thin = isThin ? `${words} words for ${lines} new lines` : tooMany ?? unseen ?? helpers;
  return { text: text.filter(Boolean).join("\n\n"), thin };
}

function listed(items: readonly string[]): string[] {
  const more = items.length > MAX_LISTED ? [`and ${items.length - MAX_LISTED} more`] : [];
  return [...items.slice(0, MAX_LISTED), ...more].map((item) => `- ${item}`);
}

/** Not blank, a comment or a lone bracket. */
function isWork(line: string): boolean {
  return /\w/.test(line) && !/^\s*(#|\/\/|\/?\*)/.test(line);
}

/** Renamed and removed files, and the new ones that a test names. */
function fileNotes({ before, solution }: Change, tests: string): string[] {
  const added = new Set([...solution.written.keys()].filter((path) => !before.has(path) && !isChore(path)));
  const gone = solution.removed.filter((path) => !isChore(path)).map((path) => {
    const isCopy = (other: string): boolean =>
      sameBytes(before.get(path), solution.written.get(other)) && textOf(before.get(path)!) !== "";
    const copy = [...added].find(isCopy);
    if (copy) added.delete(copy);
    return copy ? `Rename \`${path}\` to \`${copy}\`.` : `Remove \`${path}\`.`;
  });
  const isNamed = (path: string): boolean => {
    const { name, dir } = posix.parse(path);
    return gone.length > 0 || tests.includes(/^(index|__init__)$/.test(name) ? posix.basename(dir) : name);
  };
  return [...gone, ...[...added].filter((path) => !isDoc(path) && isNamed(path)).map((path) => `Create \`${path}\`.`)];
}
