import type { Listing } from "./types.ts";

export function ranked(listings: Listing[]): Listing[] {
  return [...listings].sort((a, b) => a.price - b.price || a.id - b.id);
}
