import type { Company } from "./types.ts";

/** One record in place of `group`, which has at least one, in any order. */
export function mergeGroup(group: Company[]): Company {
  return group[0];
}
