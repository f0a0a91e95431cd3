turns:
  - steps:
      - search_notes: { query: hotel }
    answer: Hotels are covered up to $160 a night.
    facts: { cost centre: RD-640 }
  - steps:
      - list_events: {}
    answer: On 12 March at 09:30.
  - answer: { knows: RD-640, then: Tell them RD-640., else: I do not know your budget code. }
