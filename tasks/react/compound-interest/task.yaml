description: Compound interest, to the cent.
tags: [calculator]
system_prompt: Answer the user's question. Use the tools for facts and arithmetic, and do not guess.
sandbox: system
needs: [python3]
tools: [calculator, python_sandbox, file_search, wiki]
prompt: I deposit 18,250 dollars at 4.3% interest, compounded once a year. What is the balance after 17 years, to the nearest cent?
checks:
  - { name: answer, answer: [["37333.28"]] }
