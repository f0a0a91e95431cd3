turns:
  - steps:
      - create_ticket:
          subject: Fridge alarm will not stop
          body: Paul phoned to say that the fridge alarm keeps beeping.
          customer: Dunmore Clinics
          priority: urgent
    answer: I opened ticket 508 as urgent.
  - steps:
      - right: { update_ticket: { id: 508, assignee: Tomas Novak } }
        slip: { update_ticket: { ticket_id: 508, assignee: Tomas Novak } }
    answer: Ticket 508 is with Tomas Novak.
