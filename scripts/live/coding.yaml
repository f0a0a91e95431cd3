# With native calls, this model reports work that it never did, and calls no tool. The limits are low, to fit a CPU.
tasks: feature-flags
strategies: [full, compact]
protocol: react
context_budget: 2500
runs: 1
max_steps: 10
max_output: 500
temperature: 0
stall_timeout: 1200
