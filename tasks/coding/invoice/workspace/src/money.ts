import type { Line } from "./types.ts";

/** Turns an amount with a fraction of a cent into whole cents. */
export function roundCents(cents: number): number {
  return Math.floor(cents);
}

export function lineTotal(line: Line): number {
  return roundCents(line.unitCents * line.quantity);
}

export function subtotalOf(lines: Line[]): number {
  return roundCents(lines.reduce((sum, line) => sum + line.unitCents * line.quantity, 0));
}
