# A home-made agent beside our own loop:
#
#   deno task experiment --config examples/my-agent.yaml --tags smoke --runs 1
arms:
  compact: {}
  mine:
    agent: { command: python3 /agent/run.py, files: ./my-agent }
