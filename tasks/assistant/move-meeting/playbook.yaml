turns:
  - steps:
      - get_today: {}
      - list_events: { from: "2026-03-11", to: "2026-03-11" }
    answer: The budget review, at 11:00 for 90 minutes.
  - steps:
      - right: { create_event: { title: Budget review, date: "2026-03-12", time: "15:00", minutes: 90 } }
        slip: { create_event: { title: Budget review, date: "2026-03-12", time: 3pm, minutes: 90 } }
      - cancel_event: { id: 703 }
    answer: The budget review is now on Thursday 12 March at 15:00.
