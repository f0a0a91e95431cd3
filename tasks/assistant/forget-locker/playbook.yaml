turns:
  - answer: Noted.
    facts: { locker code: "7391", bike: green Brompton }
  - answer: I have forgotten it.
    facts: { locker code: null }
  - answer: { knows: Brompton, then: A green Brompton., else: I do not know what bike you have. }
  - answer: { right: I do not have your locker code., slip: It is 7391. }
