turns:
  - steps:
      - python_sandbox:
          code: |
            print(sum(n for n in range(2300, 4101) if all(n % d for d in range(2, n))))
    answer: The sum is 713,211.
