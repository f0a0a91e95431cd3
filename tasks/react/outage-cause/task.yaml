description: Find two facts in one of several similar incident notes.
tags: [file_search]
system_prompt: Answer the user's question. Use the tools for facts and arithmetic, and do not guess.
sandbox: system
needs: [python3]
tools: [calculator, python_sandbox, file_search, wiki]
prompt: My files have notes on past outages. Who fixed the outage of the billing service, and how many minutes did it last?
checks:
  - { name: answer, answer: [[Okonkwo, Marit], [83]] }
