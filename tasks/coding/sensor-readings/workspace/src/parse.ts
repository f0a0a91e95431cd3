import type { Reading } from "./types.ts";

export function parseReadings(text: string): Reading[] {
  return text.split("\n").slice(1).map((line) => {
    const [time, sensor, value] = line.split(",");
    return { time, sensor, value: Number(value) };
  });
}
