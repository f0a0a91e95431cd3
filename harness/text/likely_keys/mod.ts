/** Masking for text whose keys we do not know. It finds the common kinds, and can miss others. */
import { MASK } from "../masking.ts";
import { labelledKeysIn } from "./labels.ts";
import { shapedKeysIn } from "./shapes.ts";
import type { Span } from "./span.ts";
import { vendorKeysIn } from "./vendors.ts";

export { isSecretField } from "./labels.ts";

/** Mask first and cut afterwards, since a part of a key may match nothing. */
export function withoutLikelyKeys(text: string, maskFor: (key: string) => string = () => MASK): string {
  let masked = "";
  let place = 0;
  for (const [start, end] of likelyKeysIn(text)) {
    masked += text.slice(place, start) + maskFor(text.slice(start, end));
    place = end;
  }
  return masked + text.slice(place);
}

/** In order, and with those that overlap joined. */
function likelyKeysIn(text: string): Span[] {
  // In text that quotes JSON, an escaped line break parts two words too. Two spaces keep every place as it was.
  const spaced = text.replace(/\\[nrt]/g, "  ");
  const found = [vendorKeysIn, shapedKeysIn, labelledKeysIn].flatMap((find) => find(spaced));
  const joined: [start: number, end: number][] = [];
  for (const [start, end] of found.sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}
