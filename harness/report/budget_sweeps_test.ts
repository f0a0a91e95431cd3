import assert from "node:assert/strict";
import { armsOf } from "../experiment/arms.ts";
import { parsedConfig } from "../testing/external_agents.ts";
import { budgetSweeps } from "./budget_sweeps.ts";

const sweepsOf = (config) =>
  budgetSweeps(armsOf(parsedConfig(config))).map(({ name, arms }) => [name, ...arms.map((arm) => arm.context_budget)]);

Deno.test("a sweep is the arms that differ only in their budget, whatever their names", () => {
  assert.deepEqual(sweepsOf({ context_budget: [9000, 3000] }), [["compact", 3000, 9000], [
    "compact_clear",
    3000,
    9000,
  ]]);
  const compact = (context_budget, more) => ({ strategy: "compact", context_budget, ...more });
  const arms = { large: compact(9000), small: compact(3000), other: compact(5000, { max_steps: 3 }) };
  assert.deepEqual(sweepsOf({ arms }), [["small, large", 3000, 9000]]);
  assert.deepEqual(sweepsOf({}), []);
});
