import { findConflicts } from "./conflicts.js";
import { orderQueue } from "./queue.js";

/** The state without the booking, and with whoever now fits in its room moved up. */
export function cancel(state, id, now) {
  const gone = state.bookings.find((booking) => booking.id === id);
  if (!gone) return state;
  const bookings = state.bookings.filter((booking) => booking !== gone);
  let { queue } = state;
  for (const next of orderQueue(queue.filter(({ room }) => room === gone.room), now)) {
    const { joined: _joined, ...request } = queue.find((entry) => entry.id === next);
    if (findConflicts(request, bookings).length > 0) continue;
    bookings.push(request);
    queue = queue.filter((entry) => entry.id !== next);
  }
  return { bookings, queue };
}
