prompt: Write done.txt.
checks:
  - { name: written, file: done.txt, contains: done }
