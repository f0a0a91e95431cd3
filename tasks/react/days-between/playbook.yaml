turns:
  - steps:
      - python_sandbox:
          code: |
            from datetime import date
            print((date(2031, 2, 9) - date(1987, 6, 23)).days)
    answer: It is 15,937 days later.
