import { parseQuery } from "./parse.ts";
import { ranked } from "./rank_ladder.ts";
import { canonicalType } from "./synonyms.ts";
import type { Clause, Listing } from "./types.ts";

function holds(listing: Listing, clause: Clause): boolean {
  if (clause.kind === "text") return listing.title.toLowerCase().includes(clause.value);
  if (clause.kind === "field") {
    return listing[clause.field]?.toLowerCase() === (clause.field === "type" ? canonicalType(clause.value) : clause.value);
  }
  const value = listing[clause.field];
  return value !== null && value >= (clause.min ?? -Infinity) && value <= (clause.max ?? Infinity);
}

/** The ids of the listings that match, cheapest first. */
export function search(listings: Listing[], input: string): number[] {
  const clauses = parseQuery(input);
  const found = listings.filter((listing) => clauses.every((clause) => holds(listing, clause) !== clause.negated));
  return ranked(found).map(({ id }) => id);
}
