import { buddy } from "./buddy.ts";
import { coerceArgs } from "./coerce_args.ts";
import { entityGraph } from "./entity_graph.ts";
import { guard } from "./guard.ts";
import { memory } from "./memory.ts";
import { reflect } from "./reflect.ts";
import { routeTools } from "./route_tools.ts";
import { selectTools } from "./select_tools.ts";
import { treeOfThought } from "./tree_of_thought.ts";
import type { Variant } from "./variant.ts";

/** In the order that they run, whatever order an arm lists them in: a guard sees a fixed call, and free checks come first. */
export const VARIANTS: Readonly<Record<string, Variant>> = {
  coerce_args: coerceArgs,
  route_tools: routeTools,
  select_tools: selectTools,
  guard,
  memory,
  tree_of_thought: treeOfThought,
  entity_graph: entityGraph,
  buddy,
  reflect,
};
