import type { Line } from "./types.ts";

/** Turns an amount with a fraction of a cent into whole cents. A half goes away from zero. */
export function roundCents(cents: number): number {
  return Math.sign(cents) * Math.round(Math.abs(cents)) || 0;
}

export function lineTotal(line: Line): number {
  const quantity = line.unit === "hour" ? Math.ceil(line.quantity * 4) / 4 : line.quantity;
  return roundCents(line.unitCents * quantity);
}

export function subtotalOf(lines: Line[]): number {
  return lines.reduce((sum, line) => sum + lineTotal(line), 0);
}
