/** Fills in the fields that a case leaves out. A time of day alone means Tuesday 3 March 2026. */
const stamp = (time) => (time.includes("T") ? time : `2026-03-03T${time}`);

function request({ start = "14:00", end = "15:00", joined, ...rest }) {
  const usual = { id: "new", room: "birch", organiser: `desk-${rest.id}`, attendees: 4, purpose: "team", noShows: 0 };
  return { ...usual, ...rest, start: stamp(start), end: stamp(end), ...(joined && { joined: stamp(joined) }) };
}

const stateOf = ({ bookings = [], queue = [] }) => ({ bookings: bookings.map(request), queue: queue.map(request) });
const outline = (list) => list.map(({ id, joined }) => (joined ? `${id} since ${joined.slice(11)}` : id));
const outlineOf = ({ bookings, queue }) => ({ bookings: outline(bookings), queue: outline(queue) });

export async function conflicts(wanted, bookings) {
  const { findConflicts } = await import("../src/conflicts.js");
  return findConflicts(request(wanted), bookings.map(request));
}

export async function hours(room, dates) {
  const { openingHours } = await import("../src/hours.js");
  return dates.map((date) => openingHours(room, date)).map((day) => day && `${day.open}-${day.close}`);
}

export async function order(entries, now) {
  const { orderQueue } = await import("../src/queue.js");
  return orderQueue(entries.map(request), stamp(now));
}

export async function booked(state, wanted, now) {
  const { book } = await import("../src/book.js");
  return outlineOf(book(stateOf(state), request(wanted), stamp(now)));
}

export async function cancelled(state, id, now) {
  const { cancel } = await import("../src/cancel.js");
  return outlineOf(cancel(stateOf(state), id, stamp(now)));
}
