description: Look up a year of birth, then calculate with it.
tags: [wiki, calculator]
system_prompt: Answer the user's question. Use the tools for facts and arithmetic, and do not guess.
sandbox: system
needs: [python3]
tools: [calculator, python_sandbox, file_search, wiki]
wiki:
  en:
    William Edward Ayrton: "Born in 1847, this English physicist taught in Tokyo and London, and designed electrical meters. He died in 1908."
    Hertha Ayrton: "Born in 1854, this British engineer studied electric arcs and the ripples that water leaves in sand. That work won her the Hughes Medal. She died in 1923."
    Hertha BSC: "This football club has played in Berlin since 1892."
    Ayrton Senna: "Born in 1960, this Brazilian driver was Formula One champion three times. He died in a race in 1994."
prompt: A fund gives 4,387 dollars for each year from the birth of the engineer Hertha Ayrton to the year 2000 (2000 minus her year of birth). How much does it give in all?
checks:
  - { name: answer, answer: [[640502, "640502.00"]] }
