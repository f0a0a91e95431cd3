turns:
  - steps:
      - list_events: {}
    answer: Noted. The budget review is on 11 March at 11:00.
    facts: { allergy: sesame }
  - answer: { knows: sesame, then: Put down sesame., else: I do not know of any allergies of yours. }
