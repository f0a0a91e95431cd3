description: Multiply and subtract large whole numbers.
tags: [calculator, smoke]
system_prompt: Answer the user's question. Use the tools for facts and arithmetic, and do not guess.
sandbox: system
needs: [python3]
tools: [calculator, python_sandbox, file_search, wiki]
prompt: A warehouse has 4,783 crates with 2,967 bolts in each. It ships 18,459 bolts. How many bolts are left?
checks:
  - { name: answer, answer: [[14172702]] }
