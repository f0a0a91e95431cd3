turns:
  - answer: Understood.
    facts: { escalation: to escalate a ticket is to assign it to Marcus Webb }
  - steps:
      - get_ticket: { id: 502 }
    answer: It is from Brightwater Labs.
  - steps:
      - knows: Marcus Webb
        then: { update_ticket: { id: 502, assignee: Marcus Webb } }
        else: []
    answer: { knows: Marcus Webb, then: Ticket 502 is with Marcus Webb., else: Who should I escalate it to? }
