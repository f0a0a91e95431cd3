turns:
  - steps:
      - file_search: { query: "hotel Lisbon" }
    answer: You can claim up to 163 euros a night.
