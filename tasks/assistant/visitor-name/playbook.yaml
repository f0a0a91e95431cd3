turns:
  - answer: Noted.
  - answer: { knows: Beatrix Holm, then: Beatrix Holm., else: I do not know your visitor's name. }
