/** Masks many short texts in one pass, since each pass has a fixed cost that is far above that of a short text. */
import { cut } from "../shorten.ts";
import { withoutLikelyKeys } from "./mod.ts";

/** No pattern takes this for a label, or for the place of a value. */
const SEPARATOR = "\n,\0,\n";
/** More than any pattern looks ahead, past the end of a word. */
const MARGIN = 250;
const MAX_MASKED = 100_000;

export interface LimitedText {
  readonly text: string;
  readonly limit: number;
}

/** The start of each text, masked. One that was cut ends with "…". */
export function maskedStarts(texts: readonly LimitedText[]): string[] {
  if (texts.length === 0) return [];
  const starts = texts.map(({ text, limit }) => upToWordEnd(text, limit + MARGIN));
  const distinct = [...new Set(starts)];
  const together = withoutLikelyKeys(distinct.join(SEPARATOR)).split(SEPARATOR);
  // A key that is never closed takes the separators after it too.
  const isAligned = together.length === distinct.length;
  const keyless = new Set(distinct.filter((start, index) => isAligned && together[index] === start));
  return texts.map(({ text, limit }, index) =>
    keyless.has(starts[index]!) ? shortened(text, limit) : maskedStart(text, limit)
  );
}

/** The same for one text. It masks far more than it shows: masks make a text shorter, and a cut key matches nothing. */
export function maskedStart(text: string, limit: number): string {
  return shortened(withoutLikelyKeys(cut(text, limit + MAX_MASKED)), limit);
}

function shortened(text: string, limit: number): string {
  return text.length > limit ? `${cut(text, limit)}…` : text;
}

function upToWordEnd(text: string, length: number): string {
  if (text.length <= length) return text;
  const rest = text.slice(length, length + MAX_MASKED);
  return text.slice(0, length + rest.search(/\s|$/));
}
