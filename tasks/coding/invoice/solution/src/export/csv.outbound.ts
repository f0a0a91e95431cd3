import type { Totals } from "../types.ts";

export function toCsv(invoices: { number: string; totals: Totals }[]): string {
  const rows = invoices.map(({ number, totals: t }) => [number, t.subtotal, t.discount, t.tax, t.total].join(","));
  return ["number,subtotal,discount,tax,total", ...rows].join("\n") + "\n";
}
