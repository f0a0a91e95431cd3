import { COUNTRY_NAMES } from "./countries.ts";
import type { Carrier } from "./types.ts";

const PATCHED_PLACES: Record<string, string> = { CZ: "Czechia", IS: "Iceland", LU: "Luxembourg", NO: "Norway" };

/** A line of the delivery menu, such as "Pellam to France: €8.63". */
export function optionLabel(carrier: Carrier, country: string, cents: number): string {
  const code = country.toUpperCase();
  const place = PATCHED_PLACES[code] ?? COUNTRY_NAMES[code] ?? code;
  return `${carrier[0].toUpperCase()}${carrier.slice(1)} to ${place}: €${(cents / 100).toFixed(2)}`;
}
