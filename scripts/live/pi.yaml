tasks: ./greeting
runs: 1
max_steps: 2
stall_timeout: 1200
arms:
  pi: { agent: pi }
