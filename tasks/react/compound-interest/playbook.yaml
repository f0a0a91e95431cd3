turns:
  - steps:
      - calculator: { expression: "round(18250 * 1.043 ^ 17, 2)" }
    answer: The balance is 37,333.28 dollars.
