description: Find one figure in a staff handbook.
tags: [file_search, smoke]
system_prompt: Answer the user's question. Use the tools for facts and arithmetic, and do not guess.
sandbox: system
needs: [python3]
tools: [calculator, python_sandbox, file_search, wiki]
prompt: According to the staff handbook in my files, what is the most I can claim for a night in a hotel in Lisbon?
checks:
  - { name: answer, answer: [[163, "163.00"]] }
