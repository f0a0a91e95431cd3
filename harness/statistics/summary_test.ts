import assert from "node:assert/strict";
import { resultsOf } from "../testing/records.ts";
import { summarise } from "./summary.ts";

/** One arm on one task, with a run for each of `runs`. Each costs $0.0003. */
function armOf(runs) {
  const results = resultsOf({ tasks: 1, runs: runs.length, strategies: ["full"] }, () => ({ verdict: "pass" }));
  const records = results.records.map((record, index) => ({ ...record, ...runs[index] }));
  return summarise({ ...results, records }).arms[0];
}

Deno.test("an episode that ended in error counts in neither an arm's rates nor its cost", () => {
  const arm = armOf([{ verdict: "pass" }, { verdict: "fail" }, { verdict: "error" }]);
  assert.deepEqual([arm.errors, arm.pass_rate, arm.repeats[0].pass_at_k], [1, 0.5, 0.5]);
  assert.deepEqual([arm.cost_usd, arm.cost_per_solved_usd], [0.0006, 0.0006]);
});

Deno.test("mean times leave out the duration of a resumed episode, and a first token that was not timed", () => {
  const arm = armOf([
    { timing: { seconds: 10, first_token_ms: 100 } },
    { timing: { seconds: 20, first_token_ms: null } },
    { timing: { seconds: 3, first_token_ms: 300, resumed: true } },
  ]);
  assert.deepEqual([arm.mean_seconds, arm.mean_first_token_ms], [15, 200]);
});
