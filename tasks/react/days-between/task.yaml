description: Count the days between two dates, with a short program.
tags: [python_sandbox]
system_prompt: Answer the user's question. Use the tools for facts and arithmetic, and do not guess.
sandbox: system
needs: [python3]
tools: [calculator, python_sandbox, file_search, wiki]
prompt: Exactly how many days after 23 June 1987 is 9 February 2031?
checks:
  - { name: answer, answer: [[15937]] }
