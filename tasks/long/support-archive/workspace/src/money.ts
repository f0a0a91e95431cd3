/** Whole cents, zero or more, as text with two decimal places. */
export function formatCents(cents: number): string {
  return `${Math.floor(cents / 100)}.${cents % 100}`;
}
