/** "2026-03-02T08:30" gives "2026-03-02". */
export function dateOf(stamp) {
  return stamp.slice(0, 10);
}

/** "2026-03-02T08:30" gives "08:30". */
export function timeOf(stamp) {
  return stamp.slice(11, 16);
}

/** Minutes since 1970, for sums and comparisons. */
export function minutesOf(stamp) {
  return Date.parse(`${stamp}:00Z`) / 60000;
}

/** "2026-03-02" gives "Mon". */
export function weekdayOf(date) {
  return ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"][new Date(`${date}T00:00:00Z`).getUTCDay()];
}
