turns:
  - steps:
      - file_search: { query: "blue locker code" }
      - python_sandbox:
          code: |
            print(sum(int(digit) for digit in str(7 ** 238)))
    answer: The code is 925.
