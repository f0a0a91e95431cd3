turns:
  - steps:
      - get_employee: { id: 104 }
    answer: Dana Whitfield works in Dublin.
  - steps:
      - { right: { get_employee: { id: 109 } }, slip: { get_employee: { id: "109" } } }
    answer: Tomas Novak works in Prague.
