turns:
  - steps:
      - find_employees: { query: Dana Whitfield }
    answer: Dana Whitfield reports to Priya Raman.
  - steps:
      - find_employees: { query: Priya Raman }
    answer: { right: Priya Raman reports to Victor Lindqvist., slip: Priya Raman reports to Margaret Osei. }
