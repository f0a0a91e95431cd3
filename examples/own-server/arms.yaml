# deno task experiment --config examples/own-server/arms.yaml
tasks: .
arms:
  baseline:
  memory:
  guarded_memory:
    variants: [memory, guard: { forbid: purge_* }]
