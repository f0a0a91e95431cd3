turns:
  - answer: Noted.
    facts: { parking bay: C17 }
  - answer: Noted.
    facts: { parking bay: F52 }
  - answer: { knows: F52, then: Bay F52., else: I do not know your bay. }
