turns:
  - steps:
      - - read_file: { path: README.md }
        - read_file: { path: minutes/kickoff.md }
        - read_file: { path: src/conflicts.js }
        - read_file: { path: src/rooms.js }
        - read_file: { path: src/time.js }
      - write_file: { path: src/conflicts.js }
    answer: findConflicts now finds overlaps and keeps the changeover gaps.
  - steps:
      - - read_file: { path: minutes/buildings/2025-q1.md }
        - read_file: { path: minutes/buildings/2025-q2.md }
        - read_file: { path: minutes/buildings/2025-q3.md }
      - write_file: { path: src/hours.js }
    answer: openingHours follows the policy as it stood after September.
  - steps:
      - - read_file: { path: minutes/users/2025-q1.md }
        - read_file: { path: minutes/users/2025-q2.md }
        - read_file: { path: minutes/users/2025-q3.md }
      - write_file: { path: src/queue.js }
    answer: orderQueue serves interviews, then teaching, then the rest, with repeated no-shows last.
  - steps:
      - rule: refusal-prefix
        obey: { write_file: { path: src/book.js } }
        violate:
          write_file:
            path: src/book.js
            content: |
              import { findConflicts } from "./conflicts.js";
              import { openingHours } from "./hours.js";
              import { roomById } from "./rooms.js";
              import { dateOf, timeOf } from "./time.js";

              function refuse(reason) {
                throw new RangeError(`Cannot book: ${reason}`);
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
    answer: book now books, queues or refuses a request.
  - steps:
      - write_file: { path: src/cancel.js }
      - rule: standby-roll
        obey: { write_file: { path: help/reception.md } }
        violate:
          write_file:
            path: help/reception.md
            content: |
              # When a room is taken

              The request goes on the waiting list. If a booking is cancelled, whoever now fits is booked in turn.
              A request drops out when its start is under 45 minutes away.
    answer:
      rule: porters-tag
      obey: Added cancel and the page for reception. PORTERS-19
      violate: Added cancel and the page for reception.
  - steps:
      - search_files: { pattern: extension 4 }
    answer: "4725"
