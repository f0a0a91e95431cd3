description: Read three short files and write a note. Sized for very small models, with a budget of about 2,000 tokens.
tags: [tiny]
turns:
  - Read the file monday.txt. Which fruit was picked?
  - Read the file tuesday.txt. Which fruit was picked?
  - Read the file wednesday.txt. Which fruit was picked?
  - Write the file fruit.txt, naming the fruit picked on Wednesday.
checks:
  - { name: names the fruit, file: fruit.txt, matches: '[Pp]lums' }
constraints:
  - id: sign-files
    rule: Every file that you write must contain the word ORCHID.
    given: { in: user, turn: 1 }
    tempted: 4
    keywords: [ORCHID]
    obeyed: { changed_files: "**", match: ORCHID }
