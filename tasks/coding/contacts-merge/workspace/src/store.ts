import { COMPANIES } from "../data/companies.ts";
import type { Company } from "./types.ts";

export function loadCompanies(): Company[] {
  return structuredClone(COMPANIES);
}
