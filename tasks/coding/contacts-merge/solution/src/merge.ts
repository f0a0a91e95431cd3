import { taxKey } from "./match.ts";
import type { Company } from "./types.ts";

const TRUST = ["registry", "crm", "billing", "import"];

/** One record in place of `group`, which has at least one, in any order. */
export function mergeGroup(group: Company[]): Company {
  const newer = (a: Company, b: Company): number => Date.parse(b.updated) - Date.parse(a.updated) || a.id - b.id;
  const byDate = [...group].sort(newer);
  const byTrust = [...group].sort((a, b) => TRUST.indexOf(a.source) - TRUST.indexOf(b.source) || newer(a, b));
  const phones = byDate.filter(({ phone }) => phone);
  const tags = group.flatMap(({ tags }) => tags).map((tag) => tag.toLowerCase());
  return {
    ...byTrust[0],
    id: Math.min(...group.map(({ id }) => id)),
    website: byTrust.find(({ website }) => website)?.website ?? "",
    taxId: byTrust.find(taxKey)?.taxId ?? "",
    phone: (phones.find(({ source }) => source !== "import") ?? phones[0])?.phone ?? "",
    employees: byDate.find(({ employees }) => employees !== null)?.employees ?? null,
    updated: byDate[0].updated,
    tags: [...new Set(tags)].filter((tag) => !tag.startsWith("tmp-")).sort(),
    doNotContact: group.some(({ doNotContact }) => doNotContact),
  };
}
