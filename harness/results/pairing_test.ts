import assert from "node:assert/strict";
import { toTerminal } from "../report/blocks.ts";
import { overview } from "../report/sections.ts";
import { summariseComparison } from "../statistics/summary.ts";
import { resultsOf } from "../testing/records.ts";
import { pairResults } from "./pairing.ts";

const passing = () => ({ verdict: "pass" });
const compared = (old, now, options = {}) =>
  summariseComparison(pairResults({ old: { ...old, folder: "old" }, new: { ...now, folder: "new" } }, options));
const withTask = (results, index, change) => ({
  ...results,
  plan: { ...results.plan, tasks: results.plan.tasks.with(index, { ...results.plan.tasks[index], ...change }) },
});

Deno.test("each arm is tested against its namesake, on the tasks and runs that both have", () => {
  const old = resultsOf({ tasks: 10, runs: 3, strategies: ["full", "compact", "pinned"] }, passing);
  const now = resultsOf(
    { tasks: 9, runs: 2, context_budget: [3000], strategies: ["compact", "full"] },
    ({ arm }) => ({ verdict: arm === "compact" ? "fail" : "pass" }),
  );
  const { decisions, comparisons, compared: about, runs, arms } = compared(old, now);
  assert.deepEqual(decisions.map(({ arm, baseline, outcome }) => [arm, baseline, outcome]), [
    ["compact@new", "compact@old", "worse"],
    ["full@new", "full@old", "inconclusive"],
  ]);
  // Nine tasks that all differ, and two comparisons.
  assert.deepEqual([comparisons[0].p_adjusted, comparisons[0].difference], [2 * 2 / 2 ** 9, -1]);
  assert.deepEqual([runs, arms.map(({ episodes }) => episodes)], [2, [18, 18, 18, 18]]);
  assert.deepEqual([about.unpaired_tasks, about.unpaired_arms], [[{ task: "t9", reason: "only_old" }], ["pinned@old"]]);
  assert.deepEqual(about.differences, [
    { part: "runs", old: 3, new: 2 },
    { part: "context_budget", old: 6000, new: 3000, arms: ["compact"] },
    { part: "shrink_to", old: 3000, new: 1500, arms: ["compact"] },
  ]);
});

Deno.test("a task that has changed is left out and named, unless it is asked for", () => {
  const old = resultsOf({ tasks: 3 }, passing);
  const now = withTask(old, 1, { hash: "edited" });
  const summary = compared(old, now);
  assert.deepEqual([summary.tasks, summary.compared.unpaired_tasks], [2, [{ task: "t1", reason: "changed" }]]);
  assert.match(
    toTerminal(overview(compared(old, now, { pairsChangedTasks: true }))),
    /3 tasks[^]*although they changed: t1/,
  );
});

Deno.test("each side keeps its own prices, and two models with no price have no cost to compare", () => {
  const on = (settings) => resultsOf({ tasks: 8, strategies: ["full"], backend: "vllm", ...settings }, passing);
  const at = (input) => ({ model: "a", prices: { input, cached: 0, output: 0, as_of: "mine" } });
  const costOf = (summary) => summary.comparisons.find(({ metric }) => metric === "cost");
  const repriced = compared(on(at(1)), on(at(3)));
  assert.ok(Math.abs(costOf(repriced).ratio - 3) < 1e-9);
  assert.match(toTerminal(overview(repriced)), /Each side is at its own prices/);
  assert.equal(costOf(compared(on({ model: "a" }), on({ model: "a" }))).unit, "uncached_tokens");
  assert.equal(costOf(compared(on({ model: "a" }), on({ model: "b" }))), undefined);
});

Deno.test("arms of other names are paired only where that is clear, or by --baseline", () => {
  const of = (...strategies) => resultsOf({ tasks: 2, strategies }, passing);
  assert.deepEqual(compared(of("full"), of("pinned")).compared.pairs, [{ arm: "pinned@new", baseline: "full@old" }]);
  assert.throws(() => compared(of("full", "compact"), of("pinned")), /no arm of the same name.\nAdd --baseline/);
  assert.equal(compared(of("full", "compact"), of("pinned"), { baseline: "Compact" }).baseline, "compact@old");
});

Deno.test("a fork is compared only with a fork from the same place", () => {
  const whole = resultsOf({ tasks: 1 }, passing);
  const forkAt = (step) => ({ ...whole, plan: { ...whole.plan, fork: { episode: "a.full.1", step, lead: [] } } });
  assert.throws(() => compared(whole, forkAt(8)), /new is a fork that starts at step 8, and old starts elsewhere/);
  assert.throws(() => compared(forkAt(3), forkAt(8)), /starts elsewhere/);
  assert.ok(compared(forkAt(8), forkAt(8)).comparisons.length > 0);
});
