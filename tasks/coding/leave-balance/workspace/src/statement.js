import { daysCharged } from "./booking.js";

/**
 * The days {taken, planned} in the leave year of `asOf`.
 * bookings: as for daysCharged, each with a status: "approved", "pending", "refused" or "cancelled".
 */
export function usage(bookings, pattern, publicHolidays, asOf) {
  const totals = { taken: 0, planned: 0 };
  for (const booking of bookings) {
    if (booking.status === "refused" || booking.from.slice(0, 4) !== asOf.slice(0, 4)) continue;
    totals[booking.from < asOf ? "taken" : "planned"] += daysCharged(booking, pattern, publicHolidays);
  }
  return totals;
}
