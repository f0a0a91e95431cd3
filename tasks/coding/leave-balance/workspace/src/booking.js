import { addDays, weekday } from "./dates.js";

/**
 * The cost of a booking in days.
 * booking: {from, to, startsMidday?, endsMidday?}. A one-day booking never has both flags.
 * pattern: the weekdays worked, 1 for Monday to 7 for Sunday. publicHolidays: dates.
 */
export function daysCharged(booking, pattern, publicHolidays) {
  let days = 0;
  for (let date = booking.from; date <= booking.to; date = addDays(date, 1)) {
    if (!pattern.includes(weekday(date)) || publicHolidays.includes(date)) continue;
    days += date.endsWith("-12-24") ? 0.5 : 1;
  }
  if (booking.startsMidday) days -= 0.5;
  if (booking.endsMidday) days -= 0.5;
  return days;
}
