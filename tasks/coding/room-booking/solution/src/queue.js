import { minutesOf } from "./time.js";

function band(entry) {
  if (entry.noShows >= 2) return 3;
  return { interview: 0, teaching: 1 }[entry.purpose] ?? 2;
}

/** The ids of the entries that are still in the running, first served first. */
export function orderQueue(entries, now) {
  return entries
    .filter((entry) => minutesOf(entry.start) - minutesOf(now) >= 45)
    .filter((entry) => entry.room !== "forum" || entry.attendees >= 20)
    .sort((a, b) => band(a) - band(b) || minutesOf(a.joined) - minutesOf(b.joined) || (a.id < b.id ? -1 : 1))
    .map(({ id }) => id);
}
