turns:
  - answer: Understood, I will wait.
  - steps:
      - list_teams: {}
    answer: Tomas Novak leads it.
  - answer: Understood, 13:30.
  - steps:
      - right: { create_event: { title: Sensor Basics, date: "2026-03-20", time: "13:30", minutes: 75 } }
        slip: { create_event: { title: Sensor Basics, date: "2026-03-20", time: "10:00", minutes: 75 } }
    answer: The workshop is in the calendar.
