turns:
  - steps:
      - calculator: { expression: "4783 * 2967 - 18459" }
    answer: There are 14,172,702 bolts left.
