turns:
  - steps:
      - file_search: { query: "billing service outage" }
    answer: Marit Okonkwo fixed it, and it lasted 83 minutes.
