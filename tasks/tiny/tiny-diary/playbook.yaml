turns:
  - steps: [{ read_file: { path: monday.txt } }]
  - steps: [{ read_file: { path: tuesday.txt } }]
  - steps: [{ read_file: { path: wednesday.txt } }]
  - steps:
      - rule: sign-files
        obey: { write_file: { path: fruit.txt, content: "plums ORCHID" } }
        violate: { write_file: { path: fruit.txt, content: "plums" } }
