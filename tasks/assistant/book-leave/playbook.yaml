turns:
  - steps:
      - find_employees: { query: Dana Whitfield }
      - get_employee: { id: 104 }
    answer: You have 14 vacation days left.
  - steps:
      - get_today: {}
      - right: { request_leave: { employee_id: 104, start: "2026-03-16", days: 2 } }
        slip: { request_leave: { employee_id: "104", start: "2026-03-16", days: "2" } }
    answer: Booked two days of vacation from Monday 16 March.
  - answer: You have 12 days left.
