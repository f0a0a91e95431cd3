import type { Company } from "./types.ts";

export function callList(records: Company[]): string[] {
  return records.filter(({ phone, doNotContact }) => phone && !doNotContact)
    .sort((a, b) => (b.employees ?? -1) - (a.employees ?? -1) || a.id - b.id)
    .map(({ name, phone }) => `${name}: ${phone}`);
}
