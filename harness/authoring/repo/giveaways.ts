/** Keeps how a commit did its work out of the prompt, which should say only what is wanted. */
import { textAt } from "../../sandbox/files.ts";
import { literalPattern } from "../../text/literal_pattern.ts";
import { addedCode, type Change } from "./change.ts";

const DECLARED = /\b(?:def|class|function\*?|func(?: \([^)]*\))?|fn|const|let|var) +([A-Za-z_$][\w$]*)/g;
const FENCED = /^ *(```|~~~)[^]*?^ *\1 *$/gm;
/** A sentence ends at a full stop, or before a blank line or an item of a list. */
const SENTENCE = /\S[^]*?(?:(?<!\b(?:e\.g|i\.e|vs|\d))[.!?](?=\s|$)[ \t]*|(?=\n\s*\n|\n\s*(?:[-*]|\d+\.) |$))/g;
const LIST_MARK = /^([-*]|\d+\.) /;
const MIN_QUOTED_LINE = 20;

export interface Fix {
  readonly change: Pick<Change, "before" | "after">;
  /** Its source files. */
  readonly paths: readonly string[];
  /** The new lines of its tests. What they use is no secret. */
  readonly tests: string;
}

/** `text` without the sentences and code blocks that give the fix away. */
export function withoutGiveaways(text: string, fix: Fix): string {
  const isGiveaway = giveawayTest(fix);
  const kept = (part: string): string => isGiveaway(part) ? LIST_MARK.exec(part)?.[0] ?? "" : part;
  const rest = text.replace(FENCED, kept).replace(SENTENCE, kept);
  if (rest === text) return text.trim();
  return rest.replace(/^ *([-*]|\d+\.) *$\n?/gm, "").replace(/[ \t]+$/gm, "").replace(/\n{3,}/g, "\n\n").trim();
}

/** Tells whether a text names a helper of the fix, or quotes a line of it. */
export function giveawayTest({ change, paths, tests }: Fix): (text: string) => boolean {
  const before = paths.map((path) => textAt(change.before, path)).join("\n");
  const added = paths.flatMap((path) => addedCode(change, path));
  const known = new Set(`${before}\n${withoutComments(tests)}`.match(/[\w$]+/g));
  const helpers = [...added.join("\n").matchAll(DECLARED)].map(([, name]) => name!).filter((name) => !known.has(name));
  const mentions = [...new Set(helpers)].map(mentionOf);
  const open = withoutSpaces(before + tests);
  const lines = added.filter((line) => /[(=]/.test(line) && !/^\s*(>>>|\.\.\.) /.test(line))
    .map((line) => withoutSpaces(line).replace(/^return|[;,{]$/g, ""))
    .filter((line) => line.length >= MIN_QUOTED_LINE && !open.includes(line));
  return (text) =>
    mentions.some((mention) => mention.test(text)) || lines.some((line) => withoutSpaces(text).includes(line));
}

/** A name that is also an ordinary word counts only where it is written as code. */
function mentionOf(name: string): RegExp {
  const word = literalPattern(name);
  const isCodeLike = /_|[a-z][A-Z]/.test(name);
  return new RegExp(isCodeLike ? `(?<![\\w$])${word}(?![\\w$])` : `(?<![\\w$.])${word}\\(`);
}

function withoutComments(code: string): string {
  return code.replace(/(^|\s)(#|\/\/|\/?\* ).*/gm, "");
}

function withoutSpaces(text: string): string {
  return text.replace(/\s+/g, "");
}
