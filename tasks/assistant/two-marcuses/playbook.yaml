turns:
  - steps:
      - find_employees: { query: Marcus }
    answer: Two. Marcus Bell is an account executive, and Marcus Webb is a firmware engineer.
  - steps:
      - get_employee: { id: 107 }
      - send_email: { to: marcus.bell@larkspur.example, subject: Trade fair, body: The Hamburg trade fair is confirmed. }
    answer: I have written to Marcus Bell.
