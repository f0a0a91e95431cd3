turns:
  - steps:
      - find_customers: { query: Brightwater }
    answer: { right: Yuki Tanaka owns Brightwater Labs., slip: Marcus Bell owns Brightwater Labs. }
  - steps:
      - find_employees: { query: Yuki Tanaka }
    answer: Yuki Tanaka reports to Helena Brandt.
  - steps:
      - find_customers: { query: Helena Brandt }
    answer: Yes, Helena Brandt owns Eastgate Schools.
