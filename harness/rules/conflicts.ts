/** Whether a passage that has the words of a user's sentence says something else with them. It knows only English. */
import { isFiller, isNegation, type Word } from "./words.ts";

/** `possible`: a "not" or a value differs, but other words may make up for that. */
export type Conflict = "none" | "possible" | "clear";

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

/** What a sentence is about, without what it says of that. */
export function isOfSubject(text: string): boolean {
  const isValue = KINDS.some((kind) => kind.test(text));
  return !isValue && !isFiller(text) && !isNegation(text) && !FRAMING.test(text);
}

/** Whether `sentence` says how the work stands, in words that are not among those `said`. */
export function tellsProgress(sentence: readonly Word[], said: readonly Word[]): boolean {
  const own = new Set(said.map(({ text }) => text));
  return PROGRESS.test(joined(sentence.filter(({ text }) => !own.has(text))));
}

export function conflictBetween(said: readonly Word[], other: readonly Word[]): Conflict {
  const values = otherValues(said, other);
  if (values.length > 0) {
    return values.every(([a, b]) => mayAgree(said.slice(a), other.slice(b))) ? "possible" : "clear";
  }

  const pairs = said.flatMap((word) => {
    const same = other.filter(({ text }) => text === word.text);
    return same.length > 0 ? [{ word, same }] : [];
  });
  if (pairs.some(({ word, same }) => same.every((found) => bareSign(word) !== bareSign(found)))) return "clear";

  // "Never more than 5" and "at most 5" agree.
  const bounds = pairs.filter(({ word, same }) => boundOf(word) && same.some(boundOf));
  const hasOtherBound = bounds.some(({ word, same }) => same.every((found) => boundOf(found) !== boundOf(word)));
  if (bounds.length > 0) return hasOtherBound ? "clear" : "none";

  const subject = pairs.filter(({ word }) => isOfSubject(word.text));
  const flipped = subject.filter(({ word, same }) =>
    word.negated !== null && same.every((found) => found.negated === !word.negated)
  );
  if (flipped.length === 0 || flipped.length < subject.length / 2) return "none";
  const isSwap = new Set(flipped.map(({ word }) => word.negated)).size === 2;
  const [negated, plain] = flipped[0]!.word.negated ? [said, other] : [other, said];
  return isOpposite(negated, plain, { isSwap }) ? "clear" : "possible";
}

/** A single "not" in an order is all that sets them apart: one more, or the same one before another word. */
function isOpposite(negated: readonly Word[], plain: readonly Word[], { isSwap }: { isSwap: boolean }): boolean {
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
export function hasOtherSign(said: Word, found: Word): boolean {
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

function hasWord(words: readonly Word[], text: string): boolean {
  return words.some((word) => word.text === text);
}

function joined(words: readonly Word[]): string {
  return words.map(({ text }) => text).join(" ");
}
