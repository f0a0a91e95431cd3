# With native calls, this model reports work that it never did, and calls no tool. At temperature 0 it repeats one call for ever.
# The budget and the limits are low, to fit a CPU.
tasks: feature-flags
strategies: [full, compact]
protocol: react
context_budget: 1700
runs: 1
max_steps: 16
max_output: 500
temperature: 0.6
stall_timeout: 1200
