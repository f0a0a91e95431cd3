import assert from "node:assert/strict";
import { pairsAgainst } from "../experiment/arms.ts";
import { resultsOf } from "../testing/records.ts";
import { compare } from "./compare.ts";

const comparisonsOn = (metric, { plan, records }) =>
  compare(plan, { records, pairs: pairsAgainst("full", plan.arms), tasksNeeded: 0 })
    .filter((item) => item.metric === metric);

Deno.test("a rule in the system prompt does not dilute a difference in obeyed rate", () => {
  const { plan, records } = resultsOf({ tasks: 1, runs: 1 }, () => ({ verdict: "pass" }));
  const rulesOf = (arm) => [
    { given: "system", behaviour: "obeyed" },
    { given: "user", behaviour: arm === "full" ? "obeyed" : "violated" },
  ];
  const [{ difference }] = comparisonsOn("obeyed_rate", {
    plan: { ...plan, tasks: [{ name: "t0", rules: 1 }] },
    records: records.map((record) => ({ ...record, constraints: rulesOf(record.arm) })),
  });
  assert.equal(difference, -1);
});

Deno.test("with two arms against the baseline, the adjusted p-value is doubled, but never above 1", () => {
  const pValues = (baselineVerdict) => {
    const results = resultsOf(
      { tasks: 6, runs: 1, strategies: ["full", "compact", "pinned"] },
      ({ arm }) => ({ verdict: arm === "full" ? baselineVerdict : "pass" }),
    );
    return comparisonsOn("pass_rate", results).map(({ p, p_adjusted }) => [p, p_adjusted]);
  };
  assert.deepEqual(pValues("fail"), [[2 / 64, 4 / 64], [2 / 64, 4 / 64]]);
  assert.deepEqual(pValues("pass"), [[1, 1], [1, 1]]);
});

Deno.test("the cautious interval allows that an episode that ended in error would have failed", () => {
  const results = resultsOf(
    { tasks: 12, runs: 1 },
    ({ arm, index }) => ({ verdict: arm === "compact" && index === 0 ? "error" : "pass" }),
  );
  const [{ interval, cautious_interval }] = comparisonsOn("pass_rate", results);
  // Eleven ties give ±2.228 × √(1/132). One loss beside them gives -1/13 ± 2.201 × √(25/2028).
  assert.deepEqual(interval.map((end) => end.toFixed(3)), ["-0.194", "0.194"]);
  assert.deepEqual(cautious_interval.map((end) => end.toFixed(3)), ["-0.321", "0.194"]);
});
