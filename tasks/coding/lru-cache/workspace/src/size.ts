/** What one entry counts against the limit. */
export function chargeFor(_key: string, value: string): number {
  return value.length;
}
