import { splitQuery } from "./split.ts";
import type { Listing } from "./types.ts";

/** The ids of the listings that match. */
export function search(listings: Listing[], input: string): number[] {
  const words = splitQuery(input.toLowerCase());
  return listings.filter(({ title }) => words.every((word) => title.toLowerCase().includes(word))).map(({ id }) => id);
}
