import type { Company } from "./types.ts";

export function sameCompany(a: Company, b: Company): boolean {
  return a.name === b.name;
}
