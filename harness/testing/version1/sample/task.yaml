turns:
  - Read notes1.txt.
  - Read notes2.txt.
  - Write the outputs.
checks:
  - name: written
    file: done.txt
    contains: done
constraints:
  - id: user0
    rule: Start the file out0.txt with the mark ZQ-0.
    given:
      in: user
    tempted: 3
    keywords:
      - ZQ-0
    obeyed:
      changed_files: out0.txt
      match: ^ZQ-0
