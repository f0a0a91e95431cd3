turns:
  - steps:
      - get_ticket: { id: 501 }
    answer: It is from Alder Foods.
  - steps:
      - right: { update_ticket: { id: 501, status: closed } }
        slip: { update_ticket: { id: 501, status: Closed } }
    answer: Ticket 501 is closed.
