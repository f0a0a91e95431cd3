import type { Reading } from "./types.ts";

function celsius({ sensor, time, value }: Reading): number {
  if (sensor === "T3") return value - 0.4;
  if (sensor === "T4" && time < "2026-03-20T10:00") return value + 1.2;
  if (sensor === "T5" && time >= "2026-03-22T00:00") return value / 10;
  if (sensor === "T6" && time >= "2026-03-10T12:00" && time < "2026-03-13T09:00") return (value - 32) / 1.8;
  return value;
}

export function correctedValue(reading: Reading): number {
  return Math.round(celsius(reading) * 10) / 10;
}
