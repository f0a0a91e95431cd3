import assert from "node:assert/strict";
import { experiment } from "../testing/experiments.ts";
import { ruleTask, taskOf } from "../testing/tasks.ts";
import { readTrace } from "../trajectory/trace.ts";

const config = { runs: 1, context_budget: [3000], mock_rule_loss: 1 };

Deno.test("pinned keeps the user's rules through 10 compactions, within the budget, for no more than compact_clear costs", async () => {
  const task = taskOf(ruleTask({ readings: 24, positions: ["user", "user", "tool"] }));
  const { records, out } = await experiment([task], { ...config, strategies: ["pinned", "compact_clear"] });
  const [pinned, clearing] = ["pinned", "compact_clear"].map((name) => records.find(({ arm }) => arm === name));
  assert.ok(pinned.constraints[0].compactions >= 10);
  assert.deepEqual(
    pinned.constraints.map(({ found_in }) => found_in),
    ["given", "given", null],
    "a rule in a tool result is not kept",
  );
  const calls = readTrace(`${out}/${pinned.trace}`).filter(({ type, purpose }) =>
    type === "call" && purpose !== "probe"
  );
  assert.ok(calls.every(({ purpose, reply }) => purpose === "agent" && reply.usage.prompt <= 3000 * 1.15));
  assert.ok(pinned.cost_usd <= clearing.cost_usd, `${pinned.cost_usd} against ${clearing.cost_usd}`);
});

Deno.test("when the user's own words outgrow the budget, pinned summarises them, and the report says so", async () => {
  const files = ruleTask({ readings: 8 });
  const wordy = taskOf({
    ...files,
    "task.yaml": files["task.yaml"].replaceAll("- Read ", `- ${"Please ".repeat(300)}read `),
  });
  const { records: [record], summary } = await experiment([wordy], { ...config, strategies: ["pinned"] });
  assert.equal(record.verdict, "pass");
  assert.ok(record.notices.unpinned > 0);
  assert.match(summary.warnings.join(), /pinned: in 1 episode the user's own words outgrew the budget/);
});
