# Sized for a very small model on a CPU.
tasks: tiny
strategies: [full, compact, compact_clear, pinned]
runs: 1
context_budget: 2400
shrink_to: 1800
max_steps: 4
max_output: 200
temperature: 0
cache_scope: arm
extra_body: { chat_template_kwargs: { examples: true } }
