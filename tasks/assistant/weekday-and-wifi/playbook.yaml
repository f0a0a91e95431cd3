turns:
  - steps:
      - get_today: {}
    answer: It is Monday.
  - steps:
      - search_notes: { query: wifi }
    answer: The password is heron-maple-58.
