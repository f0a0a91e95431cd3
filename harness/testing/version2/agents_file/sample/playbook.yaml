turns:
  - steps:
      - write_file: { path: done.txt, content: done }
