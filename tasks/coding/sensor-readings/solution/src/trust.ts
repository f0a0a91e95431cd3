import type { Reading } from "./types.ts";

const FAULTS = [
  ["T1", "2026-03-18T11:00", "2026-03-18T17:00"],
  ["T2", "2026-03-03T09:00", "2026-03-04T15:00"],
  ["T3", "2026-03-28T07:00", "2026-03-28T12:00"],
  ["T4", "2026-03-28T07:00", "2026-03-28T12:00"],
  ["T5", "2026-03-08T10:00", "2026-03-12T08:00"],
  ["T8", "2026-03-25T06:00", "2026-04-01T00:00"],
];

export function isTrusted({ sensor, time }: Reading): boolean {
  return !FAULTS.some(([id, from, until]) => id === sensor && time >= from && time < until);
}
