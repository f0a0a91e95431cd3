const DAY = 86_400_000;

export function addDays(date, days) {
  return new Date(Date.parse(date) + days * DAY).toISOString().slice(0, 10);
}

/** 1 for Monday to 7 for Sunday. */
export function weekday(date) {
  return new Date(date).getUTCDay();
}

/** [year, month, day], as numbers. */
export function parts(date) {
  return date.split("-").map(Number);
}
