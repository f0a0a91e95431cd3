turns:
  - steps:
      - [{ get_ticket: { id: 501 } }, { list_teams: {} }]
    answer: Aisha Karim works in Support. Tomas Novak leads Support.
  - steps:
      - find_customers: { query: Alder Foods }
    answer: { right: Marcus Bell owns Alder Foods., slip: Marcus Webb owns Alder Foods. }
  - steps:
      - find_customers: { query: Marcus Bell }
    answer: Cobalt Mining and Fenwick Marine.
