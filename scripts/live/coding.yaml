# The task and the budget are the built-in ones. Only the limits on steps and replies are lower, to fit a CPU.
tasks: feature-flags
strategies: [full, compact]
runs: 1
max_steps: 10
max_output: 700
temperature: 0
stall_timeout: 1200
