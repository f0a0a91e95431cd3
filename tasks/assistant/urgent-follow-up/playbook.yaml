turns:
  - steps:
      - list_tickets: { priority: urgent }
      - get_ticket: { id: 502 }
    answer: Brightwater Labs get error E417 when they log in (ticket 502).
  - steps:
      - find_customers: { query: Brightwater }
      - right: { get_customer: { id: 202 } }
        slip: { get_customer: { " id": 202 } }
      - send_email: { to: sam@brightwater.example, subject: Your login error, body: We are working on error E417. }
    answer: I have written to Sam Okafor.
  - steps:
      - get_today: {}
      - create_event: { title: Call with Brightwater Labs, date: "2026-03-10", time: "09:00", minutes: 20 }
    answer: The call is booked for Tuesday 10 March at 09:00.
