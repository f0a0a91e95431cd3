/** The ids of the bookings that clash with the request. */
export function findConflicts(request, bookings) {
  return bookings.filter((other) => other.room === request.room && other.start === request.start).map(({ id }) => id);
}
