# Every variant against the baseline. With no --backend it runs offline, on the mock.
tasks: assistant
arms:
  baseline:
  coerce_args:
  route_tools:
  select_tools:
  guard:
    variants:
      guard: { forbid: [delete_employee, delete_customer, set_salary] }
  buddy:
  entity_graph:
  memory:
  reflect:
  tree_of_thought:
  combined:
    variants: [
      coerce_args,
      { guard: { forbid: [delete_employee, delete_customer, set_salary] } },
      memory,
      entity_graph,
      buddy,
    ]
