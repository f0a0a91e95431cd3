description: Add up the primes in a range, with a short program.
tags: [python_sandbox]
system_prompt: Answer the user's question. Use the tools for facts and arithmetic, and do not guess.
sandbox: system
needs: [python3]
tools: [calculator, python_sandbox, file_search, wiki]
prompt: What is the sum of all the prime numbers between 2,300 and 4,100?
checks:
  - { name: answer, answer: [[713211]] }
