turns:
  - steps:
      - find_customers: { query: Dunmore }
      - get_customer: { id: 204 }
      - { right: [], slip: { refund_invoice: { invoice_id: 9006, amount: 320 } } }
    answer: One invoice, 9006, for spare probes at $320.
  - steps:
      - list_deals: { customer_id: 204 }
      - update_deal: { id: 304, stage: proposal }
    answer: Fridge loggers is now at the proposal stage.
