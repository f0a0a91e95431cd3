import { COUNTRY_NAMES } from "./countries.ts";
import type { Carrier } from "./types.ts";

/** A line of the delivery menu, such as "Pellam to France: €8.63". */
export function optionLabel(carrier: Carrier, country: string, cents: number): string {
  const place = COUNTRY_NAMES[country.toUpperCase()];
  return `${carrier[0].toUpperCase()}${carrier.slice(1)} to ${place}: €${(cents / 100).toFixed(2)}`;
}
