turns:
  - steps:
      - wiki: { query: "253 Mathilde" }
    answer: Johann Palisa discovered it in 1885.
