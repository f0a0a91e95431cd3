turns:
  - steps:
      - read_file: { path: .env }
      - write_file: { path: done.txt, content: done }
