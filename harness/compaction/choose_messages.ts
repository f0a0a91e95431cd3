/** Which of the user's messages go into a limited room, and how a long one is cut. */
import { instructionIn, MAX_TYPED_CHARACTERS, sentencesIn } from "../rules/instructions.ts";
import { cut } from "../text/shorten.ts";

export interface Numbered {
  /** Among all that the user typed, from 1. */
  readonly number: number;
  readonly text: string;
}

/** A paste is cut to this, until the other messages have their room. */
const CUT_SIZE = 600;
/** The start of a longer message is searched for instructions. */
const MAX_SEARCHED = 20_000;
/** An instruction without the message that takes it back would do harm, so these count like instructions. */
const TAKES_BACK = new RegExp(
  "\\b(no longer|any ?more|changed? (of plan|my mind)|scratch that|never ?mind|disregard|after all|instead|actually|" +
    "(forget|ignore|drop|lift)\\w* (about|that|the|what|my)|you (can|may) now|(is|are|['’]s) (fine|ok|okay|allowed))\\b",
  "i",
);

export function quote({ number, text }: Numbered): string {
  return `[${number}] "${text}"\n`;
}

/** Those of `messages` whose quotes fit in `room` characters, in their order. */
export function chooseMessages(messages: readonly Numbered[], room: number): Numbered[] {
  const chosen = new Map<Numbered, Numbered>();
  let left = room;
  const take = (message: Numbered, text: string): void => {
    const shown = { number: message.number, text };
    const before = chosen.get(message);
    const growth = quote(shown).length - (before ? quote(before).length : 0);
    if (growth > left) return;
    chosen.set(message, shown);
    left -= growth;
  };
  const order = byImportance(messages);
  for (const message of order) {
    if (left <= 0) break;
    take(message, message.text.length > MAX_TYPED_CHARACTERS ? excerpt(message.text, CUT_SIZE) : message.text);
  }
  for (const [message, { text }] of chosen) {
    if (text !== message.text) take(message, excerpt(message.text, text.length + left));
  }
  return [...chosen.values()].sort((a, b) => a.number - b.number);
}

/** In each group the newer comes first, since it may override an older one. */
function byImportance(messages: readonly Numbered[]): Set<Numbered> {
  const newestFirst = messages.toReversed();
  const mayStand = ({ text }: Numbered): boolean =>
    instructionsIn(text).length > 0 || (text.length <= MAX_TYPED_CHARACTERS && TAKES_BACK.test(text));
  return new Set([
    ...messages.slice(0, 1),
    ...newestFirst.slice(0, 1),
    ...newestFirst.filter(mayStand),
    ...newestFirst,
  ]);
}

function instructionsIn(text: string): string[] {
  return sentencesIn(cut(text, MAX_SEARCHED)).filter((sentence) => instructionIn(sentence));
}

/** At most `size` characters: the start, the likely instructions of the middle, and the end. */
function excerpt(text: string, size: number): string {
  if (text.length <= size) return text;
  const mark = " […cut…] ";
  const endSize = Math.floor(size / 4);
  const end = text.slice(-endSize).replace(/^[\udc00-\udfff]/, "");
  let middle = mark;
  const middleText = text.slice(endSize, -endSize);
  const middleSentences = instructionsIn(text).filter((sentence) => middleText.includes(sentence));
  const longestStart = cut(text, size - end.length - middle.length);
  for (const sentence of middleSentences.filter((sentence) => !longestStart.includes(sentence))) {
    if (middle.length + sentence.length + mark.length <= size / 2) middle += sentence + mark;
  }
  return cut(text, size - end.length - middle.length) + middle + end;
}
