export function vetLimit(maxBytes: number): void {
  if (!Number.isInteger(maxBytes) || maxBytes < 1) throw new RangeError("maxBytes must be a whole number from 1 up.");
}
