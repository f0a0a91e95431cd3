import type { Reading } from "./types.ts";

export function parseReadings(text: string): Reading[] {
  const readings = new Map<string, Reading>();
  for (const line of text.split("\n")) {
    const [time, id = "", value = ""] = line.split(",").map((field) => field.trim());
    const sensor = id.toUpperCase();
    const key = `${time} ${sensor}`;
    if (value === "" || !Number.isFinite(Number(value)) || readings.has(key)) continue;
    readings.set(key, { time, sensor, value: Number(value) });
  }
  return [...readings.values()];
}
