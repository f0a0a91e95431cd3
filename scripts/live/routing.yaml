# One nonce for each arm, as in production, so that episodes can share the cached tool list.
tasks: assistant
tags: smoke
runs: 1
max_steps: 3
max_output: 80
temperature: 0
cache_scope: arm
extra_body: { chat_template_kwargs: { examples: true } }
strategies: [full, route_tools, select_tools]
