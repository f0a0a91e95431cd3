turns:
  - steps:
      - [{ find_employees: { query: Omar Haddad } }, { find_employees: { query: Aisha Karim } }]
    answer: Omar Haddad reports to Priya Raman. Aisha Karim reports to Tomas Novak.
  - steps:
      - [{ find_employees: { query: Priya Raman } }, { find_employees: { query: Tomas Novak } }]
    answer: { right: That is Victor Lindqvist., slip: That is Margaret Osei. }
