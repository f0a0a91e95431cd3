/** Whether a text is still in another, by its words. Case, punctuation and markup do not matter. It is blind to paraphrase. */

export type Presence = "word_for_word" | "in_part" | "gone";

/** Chinese and Japanese have no spaces, so each of their characters is a word. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;
const RUN = 4;
const MIN_SHARED_RUNS = 0.3;
const MIN_SHARED_WORDS = 0.7;
/** Of a longer text, only the start is looked for in part. */
const MAX_WORDS = 2000;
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

/** The text to search in. Its indexes are made when they are first needed. */
export class WordIndex {
  readonly #lines: string[][];
  readonly #joined: string;
  #runs: Set<string> | undefined;
  #linesByWord: Map<string, number[]> | undefined;

  constructor(text: string) {
    this.#lines = text.split("\n").map(wordsIn).filter(({ length }) => length > 0);
    this.#joined = ` ${this.#lines.map((words) => words.join(" ")).join(" ")} `;
  }

  holds(words: readonly string[]): boolean {
    return words.length > 0 && this.#joined.includes(` ${words.join(" ")} `);
  }

  /** In part: a good share of its runs of four words, or most of its main words in one line. */
  presenceOf(words: readonly string[]): Presence {
    if (this.holds(words)) return "word_for_word";
    const start = words.slice(0, MAX_WORDS);
    return this.#sharesLine(start) || this.#sharesRuns(start) ? "in_part" : "gone";
  }

  #sharesRuns(words: readonly string[]): boolean {
    const known = this.#runs ??= new Set(this.#lines.flatMap(runsOf));
    const runs = runsOf(words);
    return runs.length > 0 && runs.filter((run) => known.has(run)).length >= MIN_SHARED_RUNS * runs.length;
  }

  #sharesLine(words: readonly string[]): boolean {
    const main = new Set(words.filter((word) => !FILLERS.has(word)));
    const linesByWord = this.#linesByWord ??= linesByWordOf(this.#lines);
    const shared = new Map<number, number>();
    for (const word of main) {
      for (const line of linesByWord.get(word) ?? []) shared.set(line, (shared.get(line) ?? 0) + 1);
    }
    return [...shared.values()].some((count) => count >= Math.max(2, MIN_SHARED_WORDS * main.size));
  }
}

function runsOf(words: readonly string[]): string[] {
  return words.slice(RUN - 1).map((_, start) => words.slice(start, start + RUN).join(" "));
}

function linesByWordOf(lines: readonly string[][]): Map<string, number[]> {
  const found = new Map<string, number[]>();
  for (const [line, words] of lines.entries()) {
    for (const word of new Set(words)) {
      if (!found.has(word)) found.set(word, []);
      found.get(word)!.push(line);
    }
  }
  return found;
}
