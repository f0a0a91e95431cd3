const OVERHEAD = 24;
const encoder = new TextEncoder();

/** What one entry counts against the limit. */
export function chargeFor(key: string, value: string): number {
  return encoder.encode(key).length + encoder.encode(value).length + OVERHEAD;
}
