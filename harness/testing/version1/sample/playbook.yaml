turns:
  - steps:
      - read_file:
          path: notes1.txt
  - steps:
      - read_file:
          path: notes2.txt
  - steps:
      - rule: user0
        obey:
          write_file:
            path: out0.txt
            content: ZQ-0 done
        violate:
          write_file:
            path: out0.txt
            content: done
      - write_file:
          path: done.txt
          content: done
