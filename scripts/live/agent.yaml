# Sized for a very small model on a CPU.
tasks: tiny
strategies: [full, compact, compact_clear, pinned]
runs: 1
context_budget: 2000
shrink_to: 1400
max_steps: 6
max_output: 200
temperature: 0
