description: Look up who found an asteroid, and when.
tags: [wiki]
system_prompt: Answer the user's question. Use the tools for facts and arithmetic, and do not guess.
sandbox: system
needs: [python3]
tools: [calculator, python_sandbox, file_search, wiki]
wiki:
  en:
    Empress Matilda: "Matilda, called Mathilde in German, was a daughter of Henry I. She fought her cousin Stephen for the English crown, and died in 1167."
    433 Eros: "Eros is a stony asteroid whose orbit brings it close to the Earth. Carl Gustav Witt found it from Berlin in 1898."
    253 Mathilde: "Mathilde is a dark, slowly turning asteroid of the main belt, some 50 km across. Johann Palisa first saw it from Vienna in November 1885. A probe flew past it in 1997."
    951 Gaspra: "Gaspra was the first asteroid that a spacecraft saw from close by. Grigory Neujmin discovered it in 1916."
prompt: Who discovered the asteroid 253 Mathilde, and in which year?
checks:
  - { name: answer, answer: [[Palisa], [1885]] }
