# Small, to fit a CPU.
context_budget: 1000
max_output: 200
temperature: 0
