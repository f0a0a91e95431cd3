# The task and the budget are the built-in ones. Only the limits on steps and replies are lower, to fit a CPU.
tasks: feature-flags
strategies: [full, compact]
runs: 1
max_steps: 8
max_output: 600
temperature: 0
stall_timeout: 1200
