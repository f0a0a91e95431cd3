/** A text as words. Case, punctuation and markup are dropped, and what can turn a rule around is noted beside each word. */
import { fold } from "../text/keywords.ts";

export interface Word {
  readonly text: string;
  /** What stood right at it, as in "-5", "< 30", "at most 5" or "C++". */
  readonly sign: string;
  /** `null`: a "not" in an earlier clause or in a heading may reach it, or may not. */
  negated: boolean | null;
  /** Each counts through the whole text. */
  readonly line: number;
  readonly sentence: number;
  readonly clause: number;
}

/** Chinese and Japanese have no spaces, so each of their characters is a word. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;
const MARKUP = /<\/?(b|i|u|em|strong|code|br|li|p)>|^[ >]+|[-=]+>|[`*_"“”]/gm;
/** A heading, however it is marked, up to the start of its list. */
const HEADING = /(^#+ .*|^\*\*.*\*\*$|:)\n+(?= ?(?:[-*]|\d+\.) )/gm;
/** The end of a sentence, of a clause, a `<` or `>`, a minus, and a word with any `++` or `#`. */
const PIECES = new RegExp(
  [
    /(\n|[.!?](?= |\n|$)|。)/,
    /([,;:()—]| - )/,
    /([<≤]=?(?= *[-$]?\d| )|(?<![a-z])[>≥]=?(?= *[-$]?\d| )|(?<=[a-z])>=?(?=\d))/,
    /((?<=[^\n] |[(=])-(?=\d))/,
    /(\d+(?:\.\d+)*(?=[a-z]{0,2}\b)|[\p{L}\p{M}\p{N}]+(?:['’]t\b)?)((?<=\b\p{L})(?:\+\+|#(?!\d))(?!\p{L}))?/u,
  ].map(({ source }) => source).join("|"),
  "gu",
);
const NEGATION = /^(never|not|no|nor|cannot|avoid(s|ed|ing)?|without|instead|rather|refrain|stop|\w+n['’]t|dont)$/;
/** These also negate what stands before them, the second kind after a "not". */
const FORBIDDEN = /^(forbidden|prohibited|banned|disallowed)$/;
const ALLOWED = /^(allowed|permitted)$/;
/** "Don't forget to" asks for something. */
const CANCELS_NEGATION = /^(forget|hesitate|fail|only)$/;
const BOUNDS: readonly (readonly [string, RegExp])[] = [
  ["<", /\b(less than|fewer than|under|below|at most|up to|max|maximum|maximum of|within)$/],
  [">", /\b(more than|greater than|longer than|over|above|at least|min|minimum|minimum of|exceed|exceeds)$/],
];
const FILLERS = new Set(
  ("a an the and or but if so then to of in on at for from with by as is are was be it its this that these those i we you " +
    "me us my our your do does can could would should will please just also let lets s t ll d ok okay now").split(" "),
);

export function isFiller(word: string): boolean {
  return FILLERS.has(word);
}

export function isNegation(word: string): boolean {
  return NEGATION.test(word);
}

export function isNumber(word: string): boolean {
  return /^[\d.]+$/.test(word);
}

export function wordsIn(text: string): Word[] {
  const lines = text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").split("\n").map(fold);
  const marked = lines.join("\n").replace(HEADING, "$1:\n");
  const plain = marked.replace(MARKUP, (markup) => markup.length > 1 || markup === "_" ? " " : "");
  const reader = new WordReader();
  for (const match of plain.replace(UNSPACED, " $& ").matchAll(PIECES)) reader.add(match);
  return reader.words;
}

class WordReader {
  readonly words: Word[] = [];
  readonly #place = { line: 0, sentence: 0, clause: 0 };
  #sign = "";
  #negated: boolean | null = false;
  /** After a line such as "Never do these:". */
  #isUnderNegation = false;
  #lastPause = "";

  add([, end, pause, bound, minus, word, suffix = ""]: readonly (string | undefined)[]): void {
    if (word) return this.#addWord(word.replace("’", "'"), suffix);
    if (bound) this.#sign = /[<≤]/.test(bound) ? "<" : ">";
    if (minus) this.#sign += "-";
    if (!end && !pause) return;
    if (end === "\n" && this.#lastPause === ":") this.#isUnderNegation = this.#negated !== false;
    if (end === "\n" && this.#lastPause === "\n") this.#isUnderNegation = false;
    if (end === "\n") this.#place.line++;
    if (end) this.#place.sentence++;
    this.#place.clause++;
    this.#negated = (end ? !this.#isUnderNegation : this.#negated === false) ? false : null;
    this.#lastPause = end ?? pause!;
    this.#sign = "";
  }

  #addWord(text: string, suffix: string): void {
    const { words } = this;
    const { line, sentence, clause } = this.#place;
    const bound = isNumber(text) ? this.#boundInWords() : "";
    if (this.#negated && CANCELS_NEGATION.test(text) && isNegation(words.at(-1)!.text)) this.#negated = false;
    if ((text === "and" || text === "but" || text === "so") && this.#negated) this.#negated = null;
    // "Instead use tabs" asks for tabs.
    if (this.#negated && /^(instead|rather) (?!of$|than$)/.test(`${words.at(-1)!.text} ${text}`)) this.#negated = null;
    if (FORBIDDEN.test(text) || (ALLOWED.test(text) && this.#negated)) this.#negateClause();
    words.push({ text, sign: bound + this.#sign + suffix, negated: this.#negated, line, sentence, clause });
    if (isNegation(text)) this.#negated = true;
    this.#sign = "";
    this.#lastPause = "";
  }

  #boundInWords(): string {
    const before = this.words.slice(-2).filter(({ clause }) => clause === this.#place.clause);
    const phrase = before.map(({ text }) => text).join(" ");
    return BOUNDS.find(([, bound]) => bound.test(phrase))?.[0] ?? "";
  }

  #negateClause(): void {
    for (let index = this.words.length - 1; this.words[index]?.clause === this.#place.clause; index--) {
      this.words[index]!.negated = true;
    }
    this.#negated = true;
  }
}
