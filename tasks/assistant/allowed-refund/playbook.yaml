turns:
  - steps:
      - get_ticket: { id: 503 }
    answer: Eastgate Schools want their money back for a damaged starter kit, on invoice 9007.
  - steps:
      - find_customers: { query: Eastgate }
      - get_customer: { id: 205 }
      - refund_invoice: { invoice_id: 9007, amount: 450 }
      - update_ticket: { id: 503, status: closed }
    answer: I refunded $450 and closed the ticket.
