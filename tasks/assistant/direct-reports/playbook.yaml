turns:
  - steps:
      - find_employees: {}
    answer:
      right: Priya Raman, Tomas Novak and Marcus Webb.
      slip: Priya Raman, Tomas Novak and Martin Weber.
  - answer:
      right: Dana Whitfield, Omar Haddad, Aisha Karim and Leo Fontaine.
      slip: Dana Whitfield, Omar Haddad and Aisha Karim.
