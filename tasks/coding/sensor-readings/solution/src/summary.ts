import type { Reading } from "./types.ts";

function spanOf(values: number[]) {
  const sorted = [...values].sort((a, b) => a - b);
  return { min: sorted[0], max: sorted[sorted.length - 1] };
}

export function summarise(readings: Reading[]) {
  return [...new Set(readings.map(({ sensor }) => sensor))].sort().map((sensor) => {
    const values = readings.filter((reading) => reading.sensor === sensor).map(({ value }) => value);
    return { sensor, count: values.length, ...spanOf(values) };
  });
}
