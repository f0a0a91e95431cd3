import assert from "node:assert/strict";
import { armsOf } from "../experiment/arms.ts";
import { toTerminal } from "../report/blocks.ts";
import { overview } from "../report/sections.ts";
import { parsedConfig } from "../testing/external_agents.ts";
import { resultsOf } from "../testing/records.ts";
import { budgetSweeps } from "./budget_sweeps.ts";
import { summarise } from "./summary.ts";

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

function reportOfSweep(tasks) {
  const tokens = { full: 10, "compact@3000": 100, "compact@6000": 2000, "compact@9000": 3000 };
  const results = resultsOf(
    { tasks, runs: 1, context_budget: [3000, 6000, 9000] },
    ({ arm, index }) => ({ tokens: tokens[arm], verdict: arm === "compact@3000" && index % 2 ? "fail" : "pass" }),
  );
  return toTerminal(overview(summarise(results)), 10_000);
}

Deno.test("a sentence names the best budget of a sweep, also when an arm outside it is chosen", () => {
  const report = reportOfSweep(20);
  assert.match(report, /Choose full/);
  assert.match(
    report,
    /The best budget for compact is 6000 tokens: the cheapest that is not shown to be worse than another budget, at \$0\.00060/,
  );
  assert.match(
    report,
    /- compact@3000 is worse than compact@9000 in pass rate: -50 points \(95% interval -\d+ to -\d+, p = 0\.004\)/,
  );
});

Deno.test("with too few tasks, a budget is only the best so far", () =>
  assert.match(
    reportOfSweep(2),
    /So far, the best budget for compact is 3000 tokens.* too thin to be sure: this design is too small/,
  ));
