turns:
  - steps:
      - find_employees: { query: Tomas Novak }
    answer: { right: "No, Tomas Novak reports to Victor Lindqvist.", slip: "Yes, Tomas Novak reports to Helena Brandt." }
  - steps:
      - find_employees: { query: Sales }
    answer: Marcus Bell and Yuki Tanaka.
