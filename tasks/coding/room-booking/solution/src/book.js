import { findConflicts } from "./conflicts.js";
import { openingHours } from "./hours.js";
import { roomById } from "./rooms.js";
import { dateOf, timeOf } from "./time.js";

function refuse(reason) {
  throw new RangeError(`FAC-62: ${reason}`);
}

/** The state with the request booked, or queued if it clashes. */
export function book({ bookings, queue }, request, now) {
  const { start, end } = request;
  const room = roomById(request.room);
  if (!room) refuse("there is no such room");
  if (request.attendees > room.seats) refuse("there are not enough seats");
  if (end <= start || dateOf(end) !== dateOf(start)) refuse("it must end later on the same day");
  const hours = openingHours(room.id, dateOf(start));
  if (!hours || timeOf(start) < hours.open || timeOf(end) > hours.close) refuse("the room is not open then");
  if (findConflicts(request, bookings).length > 0) return { bookings, queue: [...queue, { ...request, joined: now }] };
  return { bookings: [...bookings, request], queue };
}
