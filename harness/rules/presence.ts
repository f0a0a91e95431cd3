/** Whether a text still says what the user said. It goes by the words, so it is blind to paraphrase. */
import { groupBy } from "../math/totals.ts";
import { mentions } from "../text/keywords.ts";
import { isNegation, type Word, wordsIn } from "./words.ts";

/** `changed`: the words are there, with the opposite meaning or another value. */
export type Presence = "changed" | "word_for_word" | "in_part" | "gone";

const RUN = 4;
const MIN_SHARED_RUNS = 0.3;
const MIN_SHARED_WORDS = 0.7;
/** Of a longer text, this many are tried, evenly spread. */
const MAX_RUNS = 50;
/** A longer text is compared as a whole, and not line by line. */
const MAX_LINE_WORDS = 200;
const FILLERS = new Set(
  ("a an the and or but if so then to of in on at for from with by as is are was be it its this that these those i we you " +
    "me us my our your do does can could would should will please just also let lets s t ll d ok okay now").split(" "),
);
/** Two words of one kind in the same place say different things. */
const KINDS = [/^[\d.]+$/, /^(before|after)$/, /^(enable|disable)$/, /^(true|false)$/];

/** For a task's rule: `text` has all its keywords, and has not turned it around. */
export function statesRule(text: string, { rule, keywords }: { rule: string; keywords: readonly string[] }): boolean {
  if (!keywords.every((keyword) => mentions(text, keyword))) return false;
  return new WordIndex(text).presenceOf(wordsIn(rule)) !== "changed";
}

export function isFiller(word: string): boolean {
  return FILLERS.has(word);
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
   * In part: a good share of its runs of four words, or most of its main words in one line. `typedLater` gives the user's
   * texts that followed `words`. What they turned around themselves, there or in another sentence, is not `changed`.
   */
  presenceOf(words: readonly Word[], typedLater: () => readonly string[] = () => []): Presence {
    const starts = this.#startsOf(words);
    if (starts.some((start) => this.#isSameAt(start, words))) return "word_for_word";
    if (starts.length > 0) return this.#isFromOneOf(typedLater(), words) ? "gone" : "changed";
    const isShort = words.length <= MAX_LINE_WORDS;
    const isInPart = this.#sharesRuns(words) || (isShort && this.#sharesLine(words));
    const sentences = isShort ? [...groupBy(words, ({ sentence }) => sentence).values()] : [];
    // Among many sentences, a short one finds its opposite by chance.
    const isTelling = (sentence: readonly Word[]): boolean =>
      sentences.length === 1 || (isInPart && sentence.filter(({ text }) => isOfSubject(text)).length >= 3);
    const contradicted = sentences.filter((sentence) => isTelling(sentence) && this.#contradicts(sentence));
    const isOwnChange = (sentence: readonly Word[]): boolean =>
      this.#isFromOneOf([words.filter((word) => !sentence.includes(word)), ...typedLater()], sentence);
    if (!contradicted.every(isOwnChange)) return "changed";
    const isAllReplaced = isShort && contradicted.length === sentences.length;
    return isInPart && !isAllReplaced ? "in_part" : "gone";
  }

  /** Whether one of `sources` contradicts `words` too, and shares as much of their subject as this text does. */
  #isFromOneOf(sources: readonly (string | readonly Word[])[], words: readonly Word[]): boolean {
    const { shared } = this.#closestTo(words);
    return sources.filter(({ length }) => length > 0).some((source) => {
      const other = new WordIndex(source);
      return other.#closestTo(words).shared >= shared && other.presenceOf(words) === "changed";
    });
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
    const main = new Set(words.map(({ text }) => text).filter((text) => !FILLERS.has(text)));
    const needed = Math.max(2, MIN_SHARED_WORDS * main.size);
    return this.#groupsWith(main, "line").some((places) => this.#countTexts(places) >= needed);
  }

  /** The sentences that are most like it all say something else. */
  #contradicts(sentence: readonly Word[]): boolean {
    const { shared, passages } = this.#closestTo(sentence);
    // Words that lie far apart in a long sentence speak of something else.
    const alike = passages.filter((other) => other.filter(({ text }) => isOfSubject(text)).length <= 2 * shared - 1);
    return alike.length > 0 && passages.every((other) => saysOtherwise(sentence, other));
  }

  /** The passages that have most of its subject, and how many of those words they have. None, if that is too few. */
  #closestTo(sentence: readonly Word[]): { shared: number; passages: Word[][] } {
    const subject = new Set(sentence.map(({ text }) => text).filter(isOfSubject));
    const groups = this.#groupsWith(subject, "sentence");
    const shared = groups.reduce((most, places) => Math.max(most, this.#countTexts(places)), 0);
    if (shared < MIN_SHARED_WORDS * subject.size) return { shared, passages: [] };
    const closest = groups.filter((places) => this.#countTexts(places) === shared);
    return { shared, passages: closest.map((places) => this.#around(places)) };
  }

  /** The places of `texts`, for each line or sentence that has one. */
  #groupsWith(texts: ReadonlySet<string>, unit: "line" | "sentence"): number[][] {
    const places = [...texts].flatMap((text) => this.#places.get(text) ?? []);
    return [...groupBy(places, (place) => this.#words[place]![unit]).values()];
  }

  #countTexts(places: readonly number[]): number {
    return new Set(places.map((place) => this.#words[place]!.text)).size;
  }

  /** The whole clauses from the first of `places` to the last. */
  #around(places: readonly number[]): Word[] {
    const words = this.#words;
    let start = places.reduce((a, b) => Math.min(a, b));
    let end = places.reduce((a, b) => Math.max(a, b));
    while (words[start - 1]?.clause === words[start]!.clause) start--;
    while (words[end + 1]?.clause === words[end]!.clause) end++;
    return words.slice(start, end + 1);
  }
}

/** What a sentence is about, without what it says of that. */
function isOfSubject(text: string): boolean {
  const isValue = KINDS.some((kind) => kind.test(text));
  return !isValue && !FILLERS.has(text) && !isNegation(text) && !/^(always|ever|must|user|more|less|than)$/.test(text);
}

function saysOtherwise(said: readonly Word[], other: readonly Word[]): boolean {
  const pairs = said.flatMap((word) => {
    const same = other.filter(({ text }) => text === word.text);
    return same.length > 0 ? [{ word, same }] : [];
  });
  if (hasOtherValue(said, other)) return true;
  if (pairs.some(({ word, same }) => same.every((found) => bareSign(word) !== bareSign(found)))) return true;
  // "Never more than 5" and "at most 5" agree.
  const bounds = pairs.filter(({ word, same }) => boundOf(word) && same.some(boundOf));
  if (bounds.length > 0) {
    return bounds.some(({ word, same }) => same.every((found) => boundOf(found) !== boundOf(word)));
  }
  const subject = pairs.filter(({ word }) => isOfSubject(word.text));
  const flipped = subject.filter(({ word, same }) =>
    word.negated !== null && same.every((found) => found.negated === !word.negated)
  );
  return flipped.length > subject.length / 2;
}

/** A value of `said` is missing, and another one stands beside the same word. */
function hasOtherValue(said: readonly Word[], other: readonly Word[]): boolean {
  const onlyIn = (one: readonly Word[], rest: readonly Word[], kind: RegExp): number[] =>
    [...one.keys()].filter((at) => kind.test(one[at]!.text) && !rest.some(({ text }) => text === one[at]!.text));
  const sharesNeighbour = (a: number, b: number): boolean =>
    [-1, 1].some((side) => said[a + side] !== undefined && said[a + side]!.text === other[b + side]?.text);
  return KINDS.some((kind) =>
    onlyIn(said, other, kind).some((a) => onlyIn(other, said, kind).some((b) => sharesNeighbour(a, b)))
  );
}

/** A `>` can be markup, so it counts only against a `<`. */
function hasOtherSign(said: Word, found: Word): boolean {
  const [one, other] = [said, found].map(({ sign }) => /[<>]/.exec(sign)?.[0]);
  return bareSign(said) !== bareSign(found) || (!!one && !!other && one !== other);
}

function bareSign({ sign }: Word): string {
  return sign.replace(/[<>]/g, "");
}

/** Whether a number is an upper or a lower limit. */
function boundOf({ sign, negated }: Word): "upper" | "lower" | undefined {
  const bound = /[<>]/.exec(sign)?.[0];
  if (!bound || negated === null) return undefined;
  return (bound === "<") !== negated ? "upper" : "lower";
}
