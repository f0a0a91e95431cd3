import { roundCents } from "./money.ts";
import type { Totals } from "./types.ts";

export function creditNote(totals: Totals, cents: number): { net: number; tax: number } {
  if (cents <= 0 || cents > totals.total) throw new RangeError(`CRN-417 Cannot credit ${cents} of ${totals.total}`);
  const tax = roundCents(cents * totals.tax / totals.total);
  return { net: cents - tax, tax };
}
