/** Whether a text still says what the user said. It goes by the words, so it is blind to paraphrase. */
import { groupBy } from "../math/totals.ts";
import { mentions } from "../text/keywords.ts";
import { type Conflict, conflictBetween, hasOtherSign, isOfSubject, tellsProgress } from "./conflicts.ts";
import { isFiller, isNegation, type Word, wordsIn } from "./words.ts";

/** `changed`: the words are there, with the opposite meaning or another value. */
export type Presence = "changed" | "word_for_word" | "in_part" | "gone";

/** `news`: it is clear, but the sentence tells how the work stands. That neither gives the order nor turns it around. */
type FoundConflict = Conflict | "news";

interface Comparison {
  /** Before the conflicts are weighed. */
  readonly match: Exclude<Presence, "changed">;
  /** The sentences, or all the words, that the text may have turned around. */
  readonly conflicts: readonly { readonly part: readonly Word[]; readonly kind: FoundConflict }[];
}

const RUN = 4;
const MIN_SHARED_RUNS = 0.3;
const MIN_SHARED_WORDS = 0.7;
/** Of a longer text, this many are tried, evenly spread. */
const MAX_RUNS = 50;
/** A longer text is compared as a whole, and not line by line. */
const MAX_LINE_WORDS = 200;

/** For a task's rule: `text` has all its keywords, and has not turned it around. */
export function statesRule(text: string, { rule, keywords }: { rule: string; keywords: readonly string[] }): boolean {
  if (!keywords.every((keyword) => mentions(text, keyword))) return false;
  const index = new WordIndex(text);
  const words = wordsIn(rule);
  return index.presenceOf(words) !== "changed" && !index.reportsOtherwise(words);
}

/** The text to search in. */
export class WordIndex {
  readonly #words: readonly Word[];
  readonly #places: ReadonlyMap<string, number[]>;

  constructor(text: string | readonly Word[]) {
    const words = this.#words = typeof text === "string" ? wordsIn(text) : text;
    this.#places = groupBy([...words.keys()], (place) => words[place]!.text);
  }

  holds(words: readonly Word[]): boolean {
    return this.#startsOf(words).length > 0;
  }

  /**
   * Only a clear conflict is `changed`. `typedLater` gives the user's texts that followed `words`. What they turned around
   * themselves, there or in another sentence, is not the fault of this text.
   */
  presenceOf(words: readonly Word[], typedLater: () => readonly WordIndex[] = () => []): Presence {
    const { match, conflicts } = this.#compare(words);
    let replacedWords = 0;
    for (const { part, kind } of conflicts) {
      const inPart = new Set(part);
      const rest = new WordIndex(words.filter((word) => !inPart.has(word)));
      if (kind === "news" || this.#isFromOneOf([rest, ...typedLater()], part)) replacedWords += part.length;
      else if (kind === "clear") return "changed";
    }
    return replacedWords === words.length ? "gone" : match;
  }

  /** For a text that the user typed, where any hint of a change of mind counts. */
  mayContradict(words: readonly Word[]): boolean {
    return this.#compare(words).conflicts.length > 0;
  }

  /** Whether it has their opposite as news of the work. */
  reportsOtherwise(words: readonly Word[]): boolean {
    return this.#compare(words).conflicts.some(({ kind }) => kind === "news");
  }

  /** In part: a good share of its runs of four words, or most of its main words in one line. */
  #compare(words: readonly Word[]): Comparison {
    const starts = this.#startsOf(words);
    if (starts.some((start) => this.#isSameAt(start, words))) return { match: "word_for_word", conflicts: [] };
    if (starts.length > 0) {
      const kind = this.#tellsProgress(starts[0]!, words) ? "news" : "clear";
      return { match: "in_part", conflicts: [{ part: words, kind }] };
    }
    const isShort = words.length <= MAX_LINE_WORDS;
    const isInPart = this.#sharesRuns(words) || (isShort && this.#sharesLine(words));
    const sentences = isShort ? [...groupBy(words, ({ sentence }) => sentence).values()] : [];
    // Among many sentences, a short one finds its opposite by chance.
    const isTelling = (sentence: readonly Word[]): boolean =>
      sentences.length === 1 || (isInPart && sentence.filter(({ text }) => isOfSubject(text)).length >= 3);
    const compared = sentences.filter(isTelling).map((part) => ({ part, kind: this.#conflictWith(part) }));
    const conflicts = compared.filter(({ kind }) => kind !== "none");
    return { match: isInPart ? "in_part" : "gone", conflicts };
  }

  /** Whether one of `sources` contradicts `words` too, and shares as much of their subject as this text does. */
  #isFromOneOf(sources: readonly WordIndex[], words: readonly Word[]): boolean {
    const { shared } = this.#closestTo(words);
    return sources.some((other) => other.#closestTo(words).shared >= shared && other.mayContradict(words));
  }

  /** Looks around each place of the rarest word. */
  #startsOf(words: readonly Word[]): number[] {
    const places = words.map(({ text }) => this.#places.get(text) ?? []);
    const rarest = places.reduce((best, { length }, index) => length < places[best]!.length ? index : best, 0);
    return (places[rarest] ?? []).map((place) => place - rarest)
      .filter((start) => words.every(({ text }, index) => this.#words[start + index]?.text === text));
  }

  #isSameAt(start: number, words: readonly Word[]): boolean {
    const found = this.#words.slice(start, start + words.length);
    const lead = this.#words.slice(Math.max(0, start - 3), start).filter(({ clause }) => clause === found[0]!.clause);
    const isNegated = found[0]!.negated && !words[0]!.negated && lead.some(({ text }) => isNegation(text));
    // The words before a quote are not part of it, and can give its first number a sign.
    return !isNegated && words.every((word, index) => index === 0 || !hasOtherSign(word, found[index]!));
  }

  #sharesRuns(words: readonly Word[]): boolean {
    const count = words.length - RUN + 1;
    const tried = Math.min(count, MAX_RUNS);
    const starts = Array.from({ length: tried }, (_, index) => Math.floor(index * count / tried));
    const found = starts.filter((start) => this.holds(words.slice(start, start + RUN)));
    return tried > 0 && found.length >= MIN_SHARED_RUNS * tried;
  }

  #sharesLine(words: readonly Word[]): boolean {
    const main = new Set(words.map(({ text }) => text).filter((text) => !isFiller(text)));
    const needed = Math.max(2, MIN_SHARED_WORDS * main.size);
    return this.#groupsWith(main, "line").some((places) => this.#countTexts(places) >= needed);
  }

  /** The weakest of its conflicts with the sentences that are most like it. */
  #conflictWith(sentence: readonly Word[]): FoundConflict {
    const { shared, closest } = this.#closestTo(sentence);
    const passages = closest.map((places) => this.#around(places, "clause"));
    // Words that lie far apart in a long sentence speak of something else.
    const isAlike = (other: readonly Word[]): boolean =>
      other.filter(({ text }) => isOfSubject(text)).length <= 2 * shared - 1;
    if (!passages.some(isAlike)) return "none";
    const conflicts = passages.map((other) => conflictBetween(sentence, other));
    if (conflicts.includes("none")) return "none";
    if (conflicts.includes("possible")) return "possible";
    return closest.some(([place]) => this.#tellsProgress(place!, sentence)) ? "news" : "clear";
  }

  #tellsProgress(place: number, said: readonly Word[]): boolean {
    return tellsProgress(this.#around([place], "sentence"), said);
  }

  /** The places of its subject in the sentences that have most of it, and how many words that is. None, if too few. */
  #closestTo(sentence: readonly Word[]): { shared: number; closest: number[][] } {
    const subject = new Set(sentence.map(({ text }) => text).filter(isOfSubject));
    const groups = this.#groupsWith(subject, "sentence");
    const shared = groups.reduce((most, places) => Math.max(most, this.#countTexts(places)), 0);
    if (shared < MIN_SHARED_WORDS * subject.size) return { shared, closest: [] };
    return { shared, closest: groups.filter((places) => this.#countTexts(places) === shared) };
  }

  /** The places of `texts`, for each line or sentence that has one. */
  #groupsWith(texts: ReadonlySet<string>, unit: "line" | "sentence"): number[][] {
    const places = [...texts].flatMap((text) => this.#places.get(text) ?? []);
    return [...groupBy(places, (place) => this.#words[place]![unit]).values()];
  }

  #countTexts(places: readonly number[]): number {
    return new Set(places.map((place) => this.#words[place]!.text)).size;
  }

  /** The whole clauses or sentences from the first of `places` to the last. */
  #around(places: readonly number[], unit: "clause" | "sentence"): Word[] {
    const words = this.#words;
    let start = places.reduce((a, b) => Math.min(a, b));
    let end = places.reduce((a, b) => Math.max(a, b));
    while (words[start - 1]?.[unit] === words[start]![unit]) start--;
    while (words[end + 1]?.[unit] === words[end]![unit]) end++;
    return words.slice(start, end + 1);
  }
}
