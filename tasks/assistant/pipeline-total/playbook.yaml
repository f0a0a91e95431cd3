turns:
  - steps:
      - list_deals: { stage: negotiation }
    answer: They are worth $107,000.
  - steps:
      - right: { update_deal: { id: 303, value: 58000 } }
        slip: { update_deal: { id: 303, value: "58000" } }
    answer: Shaft monitors is now worth $58,000.
  - answer: { right: "The total is now $100,000.", slip: "The total is now $101,000." }
