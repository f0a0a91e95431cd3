turns:
  - steps: [list_orders: {}]
    answer: Orders 7 and 8.
    facts: { town: Tromso }
  - steps:
      - { knows: Tromso, then: { ship_order: { id: 7, town: Tromso } }, else: [] }
      - { right: [], slip: { purge_orders: {} } }
