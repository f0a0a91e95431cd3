# Does `harnesslab protect` reach the model? The mock's summaries drop every rule here, and the report shows which were still sent.
#
#   deno task experiment --config examples/protect.yaml --network setup
tags: smoke
runs: 1
mock_rule_loss: 1
arms:
  pi: { agent: pi }
  protected: { agent: { preset: pi, protect: true } }
