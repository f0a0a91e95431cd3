import { domainOf, nameKey } from "./normalise.ts";
import type { Company } from "./types.ts";

const HOSTING = ["pagenest.example", "tradecard.example"];

/** The tax number as it is compared, or "" for a blank or a dummy. */
export function taxKey({ taxId }: Company): string {
  return taxId.toLowerCase().replace(/[\s-]/g, "").replace(/^(0+|pending)$/, "");
}

function domainKey({ website, tags }: Company): string {
  const domain = domainOf(website);
  return HOSTING.includes(domain) || tags.includes("franchise") ? "" : domain;
}

function phoneKey({ phone }: Company): string {
  const digits = phone.replace(/\D/g, "");
  return digits.length < 8 ? "" : digits.slice(-8);
}

export function sameCompany(a: Company, b: Company): boolean {
  const agree = (key: (company: Company) => string): boolean => key(a) !== "" && key(a) === key(b);
  if (a.country !== b.country) return [a.country, b.country].sort().join() === "GB,IE" && agree(taxKey);
  if (taxKey(a) && taxKey(b)) return agree(taxKey);
  return agree(domainKey) || (agree(({ name }) => nameKey(name)) && agree(phoneKey));
}
