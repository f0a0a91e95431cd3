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
const UNIT = /^(k|m|ms|s|h|(sec|second|min|minute|hour|day|week|byte)s?|[kmg]i?b|percent)$/;
/** These pass an order on, and add nothing to it. */
const FRAMING = /^(always|ever|must|user|more|less|than|said|asked|requested|(want|prefer)(s|ed)?|make|sure|need)$/;
/** A summary tells how the work stands: "the tests pass now". */
const PROGRESS = /\b(now|yet|still|again|longer|any ?more|fix(ed)?|bug|problem|did ?n[o']t(?! want))\b/;
/** A "not" that describes or asks, as in "the tests don't pass", unless it comes with a word of `DEMAND`. */
const REPORT = /^(the|it|i|my|this|there|why|\w+s do ?n[o']t|\w+n't (we|it))\b|\b(is|are|was|does|ca|wo)n? ?n[o']t\b/;
const DEMAND = /^the user\b|\b(must|should|you|sure|want|needs?|allowed|ha(s|ve) to)\b/;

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
  readonly #isTyped: boolean;

  /** A summary is blamed only for a clear change. In a text that the user typed, any hint of a change counts. */
  constructor(text: string | readonly Word[], { isTyped = false }: { isTyped?: boolean } = {}) {
    this.#isTyped = isTyped;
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
    if (starts.length > 0 && this.#isFromOneOf(typedLater(), words)) return "gone";
    if (starts.length > 0) return !this.#isTyped && this.#tellsProgress(starts, words) ? "in_part" : "changed";
    const isShort = words.length <= MAX_LINE_WORDS;
    const isInPart = this.#sharesRuns(words) || (isShort && this.#sharesLine(words));
    const sentences = isShort ? [...groupBy(words, ({ sentence }) => sentence).values()] : [];
    // Among many sentences, a short one finds its opposite by chance.
    const isTelling = (sentence: readonly Word[]): boolean =>
      sentences.length === 1 || (isInPart && sentence.filter(({ text }) => isOfSubject(text)).length >= 3);
    const contradicted = sentences.filter((sentence) => isTelling(sentence) && this.#contradicts(sentence));
    const isOwnChange = (sentence: readonly Word[]): boolean =>
      this.#isFromOneOf([words.filter((word) => !sentence.includes(word)), ...typedLater()], sentence);
    const suspects = contradicted.filter((sentence) => !isOwnChange(sentence));
    if (suspects.some((sentence) => this.#isTyped || this.#isClearChange(sentence))) return "changed";
    const isAllReplaced = isShort && contradicted.length - suspects.length === sentences.length;
    return isInPart && !isAllReplaced ? "in_part" : "gone";
  }

  /** Whether one of `sources` contradicts `words` too, and shares as much of their subject as this text does. */
  #isFromOneOf(sources: readonly (string | readonly Word[])[], words: readonly Word[]): boolean {
    const { shared } = this.#closestTo(words);
    return sources.filter(({ length }) => length > 0).some((source) => {
      const other = new WordIndex(source, { isTyped: true });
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
    const { shared, closest } = this.#closestTo(sentence);
    const passages = closest.map((places) => this.#around(places, "clause"));
    // Words that lie far apart in a long sentence speak of something else.
    const alike = passages.filter((other) => other.filter(({ text }) => isOfSubject(text)).length <= 2 * shared - 1);
    return alike.length > 0 && passages.every((other) => saysOtherwise(sentence, other, false));
  }

  #isClearChange(sentence: readonly Word[]): boolean {
    return this.#closestTo(sentence).closest.every((places) =>
      !this.#tellsProgress(places, sentence) && saysOtherwise(sentence, this.#around(places, "clause"), true)
    );
  }

  #tellsProgress([place]: readonly number[], said: readonly Word[]): boolean {
    return PROGRESS.test(joined(this.#around([place!], "sentence").filter(({ text }) => !hasWord(said, text))));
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

/** What a sentence is about, without what it says of that. */
function isOfSubject(text: string): boolean {
  const isValue = KINDS.some((kind) => kind.test(text));
  return !isValue && !FILLERS.has(text) && !isNegation(text) && !FRAMING.test(text);
}

const hasWord = (words: readonly Word[], text: string): boolean => words.some((word) => word.text === text);
const joined = (words: readonly Word[]): string => words.map(({ text }) => text).join(" ");

function saysOtherwise(said: readonly Word[], other: readonly Word[], mustBeClear: boolean): boolean {
  const pairs = said.flatMap((word) => {
    const same = other.filter(({ text }) => text === word.text);
    return same.length > 0 ? [{ word, same }] : [];
  });
  const values = otherValues(said, other);
  if (values.length > 0) return !mustBeClear || values.some(([a, b]) => !mayAgree(said.slice(a), other.slice(b)));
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
  if (flipped.length === 0 || flipped.length < subject.length / 2) return false;
  const isSwap = new Set(flipped.map(({ word }) => word.negated)).size === 2;
  const [negated, plain] = flipped[0]!.word.negated ? [said, other] : [other, said];
  return !mustBeClear || isOpposite(negated, plain, isSwap);
}

/** A single "not" in an order is all that sets them apart: one more, or the same one before another word. */
function isOpposite(negated: readonly Word[], plain: readonly Word[], isSwap: boolean): boolean {
  if (REPORT.test(joined(negated)) && !DEMAND.test(joined(negated))) return false;
  const [more, fewer] = [negated, plain].map((words) => words.filter(({ text }) => isNegation(text)).length);
  return (isSwap || more! - fewer! === 1) && !hasOwnWord(negated, plain) && !hasOwnWord(plain, negated);
}

/** Any word that only one side has may stand for the "not": "skip the tests", "X over Y", "X is off-limits". */
function hasOwnWord(words: readonly Word[], rest: readonly Word[]): boolean {
  const shared = words.filter(({ text }) => isOfSubject(text) && hasWord(rest, text));
  const end = words.indexOf(shared.at(-1)!) + 1;
  // What follows the subject is a detail, such as "when you are done", unless it is a verdict on it.
  const hasVerdict = /^(is|are|was|were|must|should)$/.test(words[end]?.text ?? "");
  return words.slice(0, hasVerdict ? undefined : end).some(({ text, clause }) =>
    clause >= shared[0]!.clause && isOfSubject(text) && !/^(use|keep|allowed|fine)$/.test(text) && !hasWord(rest, text)
  );
}

/** The places where a value of `said` is missing, and another one stands beside the same word. */
function otherValues(said: readonly Word[], other: readonly Word[]): (readonly [number, number])[] {
  const onlyIn = (one: readonly Word[], rest: readonly Word[], kind: RegExp): number[] =>
    [...one.keys()].filter((at) => kind.test(one[at]!.text) && !hasWord(rest, one[at]!.text));
  const sharesNeighbour = (a: number, b: number): boolean =>
    [-1, 1].some((side) => said[a + side] !== undefined && said[a + side]!.text === other[b + side]?.text);
  return KINDS.flatMap((kind) =>
    onlyIn(said, other, kind).flatMap((a) => onlyIn(other, said, kind).map((b) => [a, b] as const))
  ).filter(([a, b]) => sharesNeighbour(a, b));
}

/** Each starts with a value: "not 5" and "4", "18.2" and "18.2.0", "1 hour" and "60 minutes", "before X" and "after Y". */
function mayAgree([one, ...afterOne]: readonly Word[], [two, ...afterTwo]: readonly Word[]): boolean {
  if (one!.negated !== two!.negated) return true;
  if (one!.text.startsWith(`${two!.text}.`) || two!.text.startsWith(`${one!.text}.`)) return true;
  const next = [afterOne, afterTwo].map((words) => words.find(({ text }) => text !== "the")?.text ?? "");
  return next[0] !== next[1] && (/^(before|after)$/.test(one!.text) || next.some((text) => UNIT.test(text)));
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
