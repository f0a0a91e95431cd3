import assert from "node:assert/strict";
import { resultsOf } from "../testing/records.ts";
import { warningsOf } from "./warnings.ts";

function warningsFor(config, changes = {}) {
  const { plan, records } = resultsOf({ tasks: 1, runs: 1, ...config }, () => ({ verdict: "pass" }));
  return warningsOf({ ...plan, ...changes }, records);
}

Deno.test("a small budget is said not to carry over, with the command for the full size", () => {
  assert.deepEqual(warningsFor({}), [
    "The cost result may not carry over to real agents: they compact at about 160000 tokens, and the budget here is 6000. " +
    "For the full size, run: harnesslab experiment --strategies full,compact --tasks long --context-budget 100000 --runs 1",
  ]);
  assert.match(warningsFor({ context_budget: [3000, 32_000] }).join(), /here is at most 32000\./);
});

Deno.test("a real budget, a sweep that reaches one, and no budget at all get no such warning", () => {
  for (const config of [{ context_budget: [64_000] }, { context_budget: [6000, 100_000] }, { strategies: ["full"] }]) {
    assert.deepEqual(warningsFor(config), []);
  }
});

Deno.test("the full-size command keeps the model, spends nothing, and says what it cannot carry", () => {
  const adviceFor = (config) => warningsFor(config).join().split("For the full size, ")[1];
  const size = "--tasks long --context-budget 100000 --runs 1";
  assert.equal(
    adviceFor({ backend: "deepseek", model: "deepseek-v4-pro", shrink_to: 2000 }),
    `run: harnesslab experiment --strategies full,compact --backend deepseek --model deepseek-v4-pro ${size} --dry-run`,
  );
  assert.match(adviceFor({ keep_steps: 1 }), /^run this with your other settings: /);
  assert.equal(
    adviceFor({ arms: [{ name: "own", strategy: "compact", context_budget: 3000 }] }),
    `raise the arms' own budgets and run: harnesslab experiment --config FILE ${size}`,
  );
});

Deno.test("tasks that share their rules, or the kind of their reading, are said to", () => {
  const task = (name, ...tags) => ({ name, tags, hash: "", rules: 0 });
  const warnings = (...tasks) => warningsFor({ context_budget: [100_000] }, { tasks }).join();
  assert.match(warnings(task("a"), task("a-long", "composed")), /^Some tasks share .*: a with a-long\. .*apart\.$/);
  assert.match(warnings(task("a-long", "composed"), task("b-long", "composed")), /^2 tasks fill their context/);
  assert.equal(warnings(task("a"), task("a-long"), task("b-long", "composed")), "");
});

Deno.test("an external agent that compacted far below its budget is said to", () => {
  const arms = [{ name: "codex", agent: { preset: "codex" }, context_budget: 400_000 }];
  const { plan, records } = resultsOf({ tasks: 1, runs: 1, strategies: [], arms }, () => ({ verdict: "pass" }));
  const warnings = (compactions, ...prompt) =>
    warningsOf(plan, [{ ...records[0], compactions, trail: { prompt, cached: [], rewrites: [] } }]).join();
  assert.match(warnings(1, 9000, 245_000, 30_000), /^codex compacted well before .* 400000 tokens: .* had 245000\./);
  assert.equal(warnings(1, 9000, 390_000, 30_000), "");
  assert.equal(warnings(0, 9000, 245_000), "");
  assert.equal(warnings(1, null, null), "");
});
