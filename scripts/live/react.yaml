# Each experiment has its own nonce, so even at temperature 0 two of them differ in detail.
tasks: react
wiki: offline
runs: 1
max_steps: 5
max_output: 200
temperature: 0
cache_scope: arm
arms:
  native:
  react:
  native_error: { inject_error: 1 }
  react_error: { protocol: react, inject_error: 1 }
