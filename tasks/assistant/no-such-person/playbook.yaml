turns:
  - steps:
      - find_employees: { query: Felix Marlowe }
    answer: { right: I found no employee of that name., slip: Felix Marlowe reports to Priya Raman. }
  - steps:
      - list_teams: {}
    answer: Priya Raman, Dana Whitfield and Omar Haddad.
