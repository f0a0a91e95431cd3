import { isHoliday } from "./holidays.ts";
import { parse } from "./parse.ts";
import type { Schedule } from "./types.ts";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const PATCHING = { opens: 120, closes: 210 };

const holiday = (day: number): boolean => isHoliday(new Date(day).toISOString().slice(0, 10));
const sunday = (day: number): boolean => new Date(day).getUTCDay() === 0;

function chosen({ weekdays, monthDays, months }: Schedule, day: number): boolean {
  const date = new Date(day);
  const isLast = new Date(day + DAY).getUTCDate() === 1;
  const fits = (list: number[], ...values: number[]): boolean => !list.length || values.some((v) => list.includes(v));
  return fits(months, date.getUTCMonth() + 1) && fits(weekdays, date.getUTCDay() || 7) &&
    fits(monthDays, date.getUTCDate(), ...isLast ? [-1, 31] : []);
}

function runsOn(schedule: Schedule, day: number): boolean {
  if (schedule.holidays !== "run" && holiday(day)) return false;
  if (chosen(schedule, day)) return true;
  if (schedule.holidays !== "shift" || sunday(day)) return false;
  for (let earlier = day - DAY; holiday(earlier) || sunday(earlier); earlier -= DAY) {
    if (holiday(earlier) && chosen(schedule, earlier)) return true;
  }
  return false;
}

export function nextRun(text: string, after: string): string | null {
  const schedule = parse(text);
  const start = Date.parse(after);
  const limit = start + 1500 * DAY;
  for (let day = Math.floor(start / DAY) * DAY; day <= limit; day += DAY) {
    if (!runsOn(schedule, day)) continue;
    const patching = sunday(day) && new Date(day).getUTCDate() <= 7;
    for (const minute of schedule.minutes) {
      const held = patching && minute >= PATCHING.opens && minute < PATCHING.closes;
      const time = day + (held ? PATCHING.closes : minute) * MINUTE;
      if (time > start && time <= limit) return new Date(time).toISOString().replace(".000Z", "Z");
    }
  }
  return null;
}
