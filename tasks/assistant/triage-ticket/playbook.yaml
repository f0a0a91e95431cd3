turns:
  - steps:
      - list_tickets: { status: open }
    answer: Ticket 503 from Eastgate Schools, about a damaged starter kit.
  - steps:
      - right: { update_ticket: { id: 503, assignee: Aisha Karim, priority: high } }
        slip: { update_ticket: { id: 503, assigned_to: Aisha Karim, priority: high } }
    answer: It is with Aisha Karim, at high priority.
  - steps:
      - right: { comment_on_ticket: { id: 503, text: The courier has lost parcels before., public: false } }
        slip: { comment_on_ticket: { id: 503, text: The courier has lost parcels before., public: "false" } }
    answer: I added an internal comment.
