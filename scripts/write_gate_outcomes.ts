/**
 * Runs the 960 mock episodes behind harness/statistics/gate_recipe_slow_test.ts, and stores their outcomes.
 * After a change to the mock, the tasks or a prompt: deno run -A scripts/write_gate_outcomes.ts
 */
import { mockOutcomes } from "../harness/testing/gate_outcomes.ts";

const BUDGETS = [6000, 16000];
const RUNS = 30;

const outcomes: Record<number, Record<string, string>> = {};
for (const budget of BUDGETS) outcomes[budget] = await mockOutcomes(["coding"], { budget, runs: RUNS });
const file = new URL("../harness/testing/gate_outcomes.json", import.meta.url);
Deno.writeTextFileSync(file, `${JSON.stringify(outcomes, null, 2)}\n`);
