import { lineTotal, roundCents } from "./money.ts";
import type { Category, Customer, Line } from "./types.ts";

/** Per cent. */
const RATES = {
  north: { standard: 22, reduced: 9 },
  coast: { standard: 19, reduced: 7 },
  highland: { standard: 18, reduced: 6 },
  islands: { standard: 12, reduced: 4 },
};

function rateFor(category: Category, region: Customer["region"]): number {
  if (category === "shipping") return 0;
  return category === "books" ? RATES[region].reduced : RATES[region].standard;
}

/** The tax on an order, in cents. */
export function taxFor(lines: Line[], customer: Customer): number {
  if (customer.charity) return 0;
  return lines.reduce((sum, line) => sum + roundCents(lineTotal(line) * rateFor(line.category, customer.region) / 100), 0);
}
