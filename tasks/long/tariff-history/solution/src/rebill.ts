import { bill, type Reading } from "./bill.ts";

export function rebill(issued: { reading: Reading; totalCents: number }[]) {
  const months = new Set(issued.map(({ reading }) => reading.month));
  if (months.size < issued.length) throw new RangeError("TRF-409: a month was billed twice");
  const adjustments = issued
    .map(({ reading, totalCents }) => ({ month: reading.month, cents: bill(reading).total - totalCents }))
    .filter(({ cents }) => cents !== 0)
    .sort((a, b) => (a.month < b.month ? -1 : 1));
  return { adjustments, net: adjustments.reduce((sum, { cents }) => sum + cents, 0) };
}
