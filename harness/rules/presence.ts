/** Whether a text is still in another, by its words. Case, punctuation and markup do not matter. It is blind to paraphrase. */

export type Presence = "word_for_word" | "in_part" | "gone";

/** Chinese and Japanese have no spaces, so each of their characters is a word. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;
const RUN = 4;
const MIN_SHARED_RUNS = 0.3;
const MIN_SHARED_WORDS = 0.7;
/** Of a longer text, this many are tried, evenly spread. */
const MAX_RUNS = 50;
const MAX_LINE_WORDS = 200;
const FILLERS = new Set(
  ("a an the and or but if so then to of in on at for from with by as is are was be it its this that these those i we you " +
    "me us my our your do does can could would should will please just also let lets s t ll d ok okay now").split(" "),
);

export function wordsIn(text: string): string[] {
  return text.toLowerCase().replace(UNSPACED, " $& ").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

export function sentencesIn(text: string): string[] {
  return text.split(/\n+|(?<=[.!?])\s+|(?<=[。！？])/).map((sentence) => sentence.trim()).filter(Boolean);
}

/** The text to search in. */
export class WordIndex {
  #lines: string[][] | undefined;
  readonly #words: Set<string>;
  readonly #whole: string;
  readonly #linesByWord = new Map<string, number[]>();

  constructor(readonly text: string) {
    const all = wordsIn(text);
    this.#words = new Set(all);
    this.#whole = ` ${all.join(" ")} `;
  }

  holds(words: readonly string[]): boolean {
    // The set rules most texts out, much faster than the search would.
    const hasEach = words.length > 0 && words.every((word) => this.#words.has(word));
    return hasEach && this.#whole.includes(` ${words.join(" ")} `);
  }

  /** In part: a good share of its runs of four words, or most of its main words in one line. */
  presenceOf(words: readonly string[]): Presence {
    if (this.holds(words)) return "word_for_word";
    return this.#sharesRuns(words) || this.#sharesLine(words) ? "in_part" : "gone";
  }

  #sharesRuns(words: readonly string[]): boolean {
    const count = words.length - RUN + 1;
    const tried = Math.min(count, MAX_RUNS);
    const starts = Array.from({ length: tried }, (_, index) => Math.floor(index * count / tried));
    const found = starts.filter((start) => this.holds(words.slice(start, start + RUN)));
    return tried > 0 && found.length >= MIN_SHARED_RUNS * tried;
  }

  #sharesLine(words: readonly string[]): boolean {
    if (words.length > MAX_LINE_WORDS) return false;
    const main = new Set(words.filter((word) => !FILLERS.has(word)));
    const needed = Math.max(2, MIN_SHARED_WORDS * main.size);
    const known = [...main].filter((word) => this.#words.has(word));
    if (known.length < needed) return false;
    const shared = new Map<number, number>();
    for (const line of known.flatMap((word) => this.#linesWith(word))) shared.set(line, (shared.get(line) ?? 0) + 1);
    return [...shared.values()].some((count) => count >= needed);
  }

  #linesWith(word: string): number[] {
    if (!this.#linesByWord.has(word)) {
      const lines = this.#lines ??= this.text.split("\n").map(wordsIn);
      this.#linesByWord.set(word, [...lines.keys()].filter((line) => lines[line]!.includes(word)));
    }
    return this.#linesByWord.get(word)!;
  }
}
