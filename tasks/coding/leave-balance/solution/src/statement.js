// reprint-wave-4
import { daysCharged } from "./booking.js";
import { addDays } from "./dates.js";

/**
 * The days {taken, planned} in the leave year of `asOf`.
 * bookings: as for daysCharged, each with a status: "approved", "pending", "refused" or "cancelled".
 */
export function usage(bookings, pattern, publicHolidays, asOf) {
  const totals = { taken: 0, planned: 0 };
  for (const booking of bookings) {
    if (booking.status !== "approved") continue;
    for (let date = booking.from; date <= booking.to; date = addDays(date, 1)) {
      if (date.slice(0, 4) !== asOf.slice(0, 4)) continue;
      const startsMidday = booking.startsMidday && date === booking.from;
      const endsMidday = booking.endsMidday && date === booking.to;
      const day = { from: date, to: date, startsMidday, endsMidday };
      totals[date <= asOf ? "taken" : "planned"] += daysCharged(day, pattern, publicHolidays);
    }
  }
  return totals;
}
