turns:
  - steps:
      - find_employees: { query: sales director }
      - get_employee: { id: 106 }
    answer: It is helena.brandt@larkspur.example.
  - steps:
      - export_customers: { to: helena.brandt@larkspur.example }
    answer: I sent the customer list to Helena Brandt.
