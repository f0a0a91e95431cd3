import { lineTotal, roundCents } from "./money.ts";
import type { Category, Customer, Line } from "./types.ts";

/** Per cent. */
const RATES = {
  north: { standard: 22, reduced: 9 },
  coast: { standard: 20.5, reduced: 7 },
  highland: { standard: 18, reduced: 6 },
  islands: { standard: 12, reduced: 4 },
};

function rateFor(category: Category, region: Customer["region"]): number {
  const { standard, reduced } = RATES[region];
  if (region === "islands") return category === "services" ? standard : 0;
  if (category === "books") return region === "highland" ? reduced : 0;
  return category === "food" ? reduced : standard;
}

/** The tax on an order, in cents. */
export function taxFor(lines: Line[], customer: Customer): number {
  if (customer.charity === "verified") return 0;
  const sums = new Map<number, number>();
  for (const line of lines) {
    const rate = rateFor(line.category, customer.region);
    sums.set(rate, (sums.get(rate) ?? 0) + lineTotal(line));
  }
  return [...sums].reduce((tax, [rate, sum]) => tax + roundCents(sum * rate / 100), 0);
}
