import { sameCompany } from "./match.ts";
import { mergeGroup } from "./merge.ts";
import type { Company } from "./types.ts";

export function dedupe(records: Company[]): Company[] {
  let groups: Company[][] = [];
  for (const record of records) {
    const linked = groups.filter((group) => group.some((other) => sameCompany(record, other)));
    groups = [...groups.filter((group) => !linked.includes(group)), [...linked.flat(), record]];
  }
  return groups.map(mergeGroup).sort((a, b) => a.id - b.id);
}
