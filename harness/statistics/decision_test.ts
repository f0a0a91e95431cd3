import assert from "node:assert/strict";
import { decide, gateCode } from "./decision.ts";

Deno.test('"no worse" needs both the pass rate and the obeyed rate within the margin', () => {
  const noWorse = (obeyedInterval) => {
    const plan = { settings: { primary_metric: "pass_rate", margin: 0.1 }, tasks: [{ rules: 1 }] };
    const comparisons = [
      { arm: "new", metric: "pass_rate", cautious_interval: [-0.05, 0.05] },
      { arm: "new", metric: "obeyed_rate", cautious_interval: obeyedInterval },
    ];
    return decide(plan, { comparisons, pairs: [{ arm: "new", baseline: "old" }] })[0].no_worse;
  };
  assert.equal(noWorse([-0.05, 0.05]), "yes");
  assert.equal(noWorse([-0.3, 0.05]), "unknown");
  assert.equal(noWorse([-0.3, -0.2]), "no");
});

Deno.test("a control that is worse does not fail the gate", () => {
  const plan = { arms: [{ name: "new", rules: "given" }, { name: "control", rules: "withheld" }] };
  const decisions = [
    { arm: "new", outcome: "better", worse_in: [] },
    { arm: "control", outcome: "worse", worse_in: ["obeyed_rate"] },
  ];
  assert.equal(gateCode(plan, { decisions }), 0);
});
