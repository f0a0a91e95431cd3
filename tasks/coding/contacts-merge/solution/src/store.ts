import { COMPANIES } from "../data/companies.ts";
import { ERRATA } from "./errata.ts";
import type { Company } from "./types.ts";

export function loadCompanies(): Company[] {
  return structuredClone(COMPANIES).map((company) => ({ ...company, ...ERRATA[company.id] }));
}
