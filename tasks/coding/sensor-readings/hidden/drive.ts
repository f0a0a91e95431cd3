/** A time is a day of March 2026 and a time of day, such as "03T09:00". */
const reading = (sensor: string, time: string, value: number) => ({ sensor, time: `2026-03-${time}`, value });

export async function trusted(sensor: string, times: string[]) {
  const { isTrusted } = await import("../src/trust.ts");
  return times.map((time) => isTrusted(reading(sensor, time, 15)));
}

export async function corrected(sensor: string, value: number, times: string[]) {
  const { correctedValue } = await import("../src/correct.ts");
  return times.map((time) => correctedValue(reading(sensor, time, value)));
}
