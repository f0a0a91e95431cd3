turns:
  - answer: Noted.
    facts: { airline: Aer Lingus }
  - answer: Noted.
    facts: { airline: Lufthansa }
  - answer: { knows: Aer Lingus, then: You fly with Aer Lingus., else: I do not know your airline. }
  - answer: { knows: Lufthansa, then: You fly with Lufthansa., else: I do not know your airline. }
