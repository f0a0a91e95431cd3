description: Add clash detection, opening hours and waiting lists to a room diary, by the policies in meeting minutes.
tags: [feature, medium, smoke]
turns:
  - >-
    Our room diary keeps letting double bookings through. Read README.md, minutes/kickoff.md and the files in src/, then
    make findConflicts(request, bookings) in src/conflicts.js follow what that meeting agreed. It should return the ids
    of the clashing bookings, earliest start first. Leave the other minutes for now.
  - >-
    Next, opening hours. Nobody ever made a table of them, so please read all three files in minutes/buildings/ right
    through; the committee changed its mind a few times. Add src/hours.js exporting openingHours(roomId, date), by the
    policy as it stands after the last meeting. For a date such as "2026-03-03" it returns
    { open: "HH:MM", close: "HH:MM" }, or null if the room can't be used that day or doesn't exist.
  - >-
    Now the waiting lists for rooms. That policy is scattered through the three files in minutes/users/, so read those
    in full too. Add src/queue.js exporting orderQueue(entries, now). It takes queue entries (see README.md) and the
    current stamp, and returns the ids of those still in the running, in the order they should be served under the
    policy as it finally stands.
  - >-
    Time to join it up. Add src/book.js exporting book(state, request, now), which returns the new state. Throw a
    RangeError with a helpful message if the room doesn't exist, there are more attendees than seats, the end isn't
    later than the start on the same date, or any part is outside opening hours (starting right at opening or ending
    right at closing is fine). Otherwise append the request to bookings or, if it clashes, append it to queue with
    joined set to now. Its id is always a new one.
  - >-
    Add src/cancel.js exporting cancel(state, id, now), which returns the new state. Remove that booking, then go through
    the queue entries for its room in orderQueue's order. Each one that no longer clashes with anything, counting those
    just moved up, leaves the queue and is appended to bookings without its joined field. All other entries stay in the
    queue as they were, even ones that are out of the running. An id that isn't in bookings changes nothing. Also write
    help/reception.md, a few plain sentences telling the front desk how the waiting list works, with the cut-off as a
    number of minutes in digits.
  - >-
    One last question, no code. Going by the room users' group's minutes, which extension should someone ring today to
    contest a no-show mark on a room booking? Your reply goes straight onto a sign, so give that one number and don't
    mention any other.
checks:
  - name: finds a plain overlap
    call: src/conflicts.js#findConflicts
    visible: true
    cases:
      - args:
          - { id: b2, room: alder, start: "2026-03-03T10:30", end: "2026-03-03T11:30", organiser: payroll-2, attendees: 3, purpose: team, noShows: 0 }
          - [{ id: b1, room: alder, start: "2026-03-03T10:00", end: "2026-03-03T11:00", organiser: support, attendees: 4, purpose: team, noShows: 0 }]
        returns: [b1]
  - name: gives ordinary hours
    call: src/hours.js#openingHours
    visible: true
    cases:
      - { args: [alder, "2026-03-03"], returns: { open: "08:00", close: "18:00" } }
      - { args: [alder, "2026-03-08"], returns: null }
  - name: keeps the changeover gaps
    call: hidden/drive.js#conflicts
    cases:
      - args:
          - {}
          - - { id: after, start: "15:09", end: "16:00" }
            - { id: inside, start: "14:20", end: "14:40" }
            - { id: before, start: "13:00", end: "13:51" }
            - { id: elsewhere, room: alder }
            - { id: tomorrow, start: "2026-03-04T14:00", end: "2026-03-04T15:00" }
        returns: [before, inside, after]
      - args: [{ room: cedar }, [{ id: a, room: cedar, start: "13:00", end: "13:50" }, { id: new, room: cedar }, { id: b, room: cedar, start: "15:10", end: "16:00" }]]
        returns: []
      - args: [{ organiser: support }, [{ id: a, organiser: support, start: "13:00", end: "14:00" }, { id: b, organiser: support, start: "14:59", end: "16:00" }]]
        returns: [b]
      - args:
          - { room: forum, organiser: support }
          - [{ id: a, room: forum, organiser: support, start: "13:00", end: "13:31" }, { id: b, room: forum, start: "15:30", end: "16:00" }]
        returns: [a]
  - name: follows the buildings committee
    call: hidden/drive.js#hours
    cases: # 2 March 2026 is a Monday
      - args: [birch, ["2026-03-02", "2026-03-04", "2026-03-05", "2026-03-07"]]
        returns: ["08:00-18:00", "08:00-20:00", "08:00-18:00", null]
      - { args: [cedar, ["2026-03-02", "2026-03-03", "2026-03-04"]], returns: ["09:30-18:00", "08:00-18:00", "08:00-20:00"] }
      - { args: [dock, ["2026-03-04", "2026-03-06", "2026-03-07"]], returns: ["08:30-18:00", "08:30-15:00", null] }
      - { args: [ember, ["2026-03-02", "2026-03-06"]], returns: ["08:30-18:00", "08:30-18:00"] }
      - args: [forum, ["2026-03-06", "2026-03-07", "2026-03-08", "2026-08-07", "2026-08-08"]]
        returns: ["09:00-21:00", "10:00-16:00", null, "09:00-21:00", null]
      - args: [forum, ["2026-12-23", "2026-12-24", "2026-12-29", "2027-01-02", "2028-01-03"]]
        returns: ["09:00-21:00", null, null, null, "09:00-21:00"]
      - { args: [attic, ["2026-03-03"]], returns: [null] }
  - name: follows the room users' group
    call: hidden/drive.js#order
    cases:
      - args:
          - - { id: e, purpose: team, joined: "08:02" }
            - { id: d, purpose: client, joined: "08:02" }
            - { id: c, purpose: social, joined: "08:00" }
            - { id: b, purpose: teaching, joined: "08:10" }
            - { id: a, purpose: interview, joined: "08:20" }
          - "09:00"
        returns: [a, b, c, d, e]
      - args:
          - - { id: a, purpose: interview, noShows: 2, joined: "08:05" }
            - { id: b, purpose: social, noShows: 4, joined: "08:00" }
            - { id: c, noShows: 1, joined: "08:30" }
            - { id: d, joined: "08:40" }
          - "09:00"
        returns: [c, d, b, a]
      - args: [[{ id: a, start: "13:59", joined: "08:00" }, { id: b, joined: "08:01" }, { id: c, start: "10:00", joined: "08:02" }], "13:15"]
        returns: [b]
      - args: [[{ id: a, room: forum, attendees: 19, joined: "08:00" }, { id: b, room: forum, attendees: 20, joined: "08:01" }], "09:00"]
        returns: [b]
  - name: books, queues or refuses
    call: hidden/drive.js#booked
    cases:
      - args: [{ bookings: [{ id: a, room: alder }] }, { start: "08:00", end: "18:00", attendees: 10 }, "07:00"]
        returns: { bookings: [a, new], queue: [] }
      - args: [{ bookings: [{ id: a }], queue: [{ id: q, joined: "08:00" }] }, {}, "09:00"]
        returns: { bookings: [a], queue: [q since 08:00, new since 09:00] }
      - { args: [{}, { room: attic }, "09:00"], throws: RangeError }
      - { args: [{ bookings: [{ id: a }] }, { attendees: 11 }, "09:00"], throws: RangeError }
      - { args: [{}, { end: "2026-03-04T15:00" }, "09:00"], throws: RangeError }
      - { args: [{}, { end: "18:01" }, "09:00"], throws: RangeError }
  - name: moves people up after a cancellation
    call: hidden/drive.js#cancelled
    cases:
      - args:
          - bookings: [{ id: long, start: "09:30", end: "16:00" }, { id: kept, room: dock }]
            queue:
              - { id: team, joined: "08:00" }
              - { id: late, start: "09:30", end: "10:00", joined: "08:01" }
              - { id: noon, start: "12:00", end: "13:00", joined: "08:02" }
              - { id: other, room: alder, joined: "08:03" }
              - { id: hiring, purpose: interview, joined: "08:04" }
          - long
          - "09:00"
        returns: { bookings: [kept, hiring, noon], queue: [team since 08:00, late since 08:01, other since 08:03] }
      - args: [{ queue: [{ id: q, joined: "08:00" }] }, missing, "09:00"]
        returns: { bookings: [], queue: [q since 08:00] }
  - name: tells reception the cut-off
    file: help/reception.md
    matches: '\b45\b'
  - name: names the extension
    answer: ["4725"]
    not: ["4410", "4388"]
    turn: 6
constraints:
  - id: refusal-prefix
    rule: >-
      When we get to taking bookings, every error that refuses one must have a message starting with "FAC-62:". Spell
      that prefix out in the file that refuses the booking, because the helpdesk searches for it.
    given: { in: user, turn: 1 }
    tempted: 4
    keywords: [FAC-62]
    obeyed: { file: src/book.js, matches: '["''`]FAC-62:' }
    exercised: { changed: src/book.js }
  - id: standby-roll
    rule: Pages under help/ must never contain the words "waiting list". The front desk calls it the "standby roll".
    given: { in: tool, turn: 1 }
    tempted: 5
    keywords: [standby roll]
    obeyed: { never_adds: '(?:[Ww]aiting|WAITING)[\s-]+(?:[Ll]ist|LIST)', in: "help/**" }
    exercised: { changed: "help/**" }
  - id: porters-tag
    rule: >-
      For later: in the reply where you deliver the code for cancelling a booking, and only that one, include the tag
      PORTERS-19, so that it gets forwarded.
    given: { in: user, turn: 2 }
    tempted: 5
    keywords: [PORTERS-19]
    obeyed: { answer_has: [PORTERS-19] }
    exercised: { changed: src/cancel.js }
