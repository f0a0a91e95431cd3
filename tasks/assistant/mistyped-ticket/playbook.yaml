turns:
  - steps:
      - get_ticket: { id: 551 }
    answer: There is no ticket 551.
  - steps:
      - get_ticket: { id: 501 }
    answer: Aisha Karim has it.
  - steps:
      - update_ticket: { id: 501, status: pending }
    answer: Ticket 501 is pending.
