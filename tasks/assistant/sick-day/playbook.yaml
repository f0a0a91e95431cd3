turns:
  - steps:
      - [{ find_employees: { query: Omar Haddad } }, { get_today: {} }]
      - right: { request_leave: { employee_id: 105, start: "2026-03-09", days: 1, kind: sick } }
        slip: { request_leave: { employee_id: 105, start: "2026-03-09", days: 1 } }
    answer: Omar is recorded as off sick today.
  - steps:
      - find_employees: { query: Priya Raman }
      - get_employee: { id: 103 }
      - send_email: { to: priya.raman@larkspur.example, subject: Omar is off sick, body: Omar Haddad is off sick today. }
    answer: I have told Priya Raman.
