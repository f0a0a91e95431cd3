import { minutesOf } from "./time.js";

function gapBetween(a, b) {
  if (a.room === "forum") return 30;
  return a.organiser === b.organiser ? 0 : 10;
}

function clash(a, b) {
  const gap = gapBetween(a, b);
  return minutesOf(a.start) < minutesOf(b.end) + gap && minutesOf(b.start) < minutesOf(a.end) + gap;
}

/** The ids of the bookings that clash with the request, earliest first. */
export function findConflicts(request, bookings) {
  return bookings
    .filter((other) => other.room === request.room && other.id !== request.id && clash(request, other))
    .sort((a, b) => minutesOf(a.start) - minutesOf(b.start))
    .map(({ id }) => id);
}
