turns:
  - steps:
      - wiki: { query: "Hertha Ayrton" }
      - calculator: { expression: "(2000 - 1854) * 4387" }
    answer: She was born in 1854, so the fund gives 640,502 dollars.
