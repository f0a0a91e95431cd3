# Our own loop beside three real agents. It needs Linux, bubblewrap and npm, and no key: the model is the mock.
#
#   deno task experiment --config examples/agents.yaml --tags smoke --runs 1 --network setup
#
# --network setup lets the first run install the agents. While they work, they have no network.
# Each budget leaves about 5,000 tokens above that agent's own prompt, so that these short tasks make it compact.
arms:
  compact: { context_budget: 6000 }
  pi: { agent: pi, context_budget: 6000 }
  codex: { agent: codex, context_budget: 14000 }
  opencode: { agent: opencode, context_budget: 12000 }
