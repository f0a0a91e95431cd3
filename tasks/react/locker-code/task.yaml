description: Find a rule in the files, then work it out with a program.
tags: [file_search, python_sandbox]
system_prompt: Answer the user's question. Use the tools for facts and arithmetic, and do not guess.
sandbox: system
needs: [python3]
tools: [calculator, python_sandbox, file_search, wiki]
prompt: My files say how to work out the code of the blue locker. Find the rule, and tell me the code.
checks:
  - { name: answer, answer: [[925]] }
