import assert from "node:assert/strict";
import { seededRandom } from "../math/random.ts";
import { resultsOf } from "../testing/records.ts";
import { compare } from "./compare.ts";

Deno.test("two identical arms of recompact give a winner in at most 5% of runs, though a conversation's cases are alike", () => {
  const random = seededRandom("identical");
  const made = resultsOf({ tasks: 10, runs: 1 }, () => ({ verdict: "pass" }));
  const plan = { ...made.plan, cases: {}, settings: { ...made.plan.settings, primary_metric: "words_kept" } };
  const pairs = [{ arm: "compact", baseline: "full" }];
  const winners = (advantage, runs) =>
    Array.from({ length: runs }).filter(() => {
      const ease = Object.fromEntries(plan.tasks.map(({ name }) => [name, random()]));
      const records = made.records.map((record) => {
        // A first summary's luck holds for the later cuts, since they start from it.
        const luck = ease[record.task] + random() * 0.4 - 0.2 + (record.arm === "compact" ? advantage : 0);
        const words = () => Array.from({ length: 8 }).filter(() => random() < luck).length / 8;
        return { ...record, cases: Array.from({ length: 3 }, () => ({ words_kept: words() })) };
      });
      return compare(plan, { records, pairs, tasksNeeded: 0 })[0].outcome !== "inconclusive";
    }).length / runs;
  const share = winners(0, 1000);
  assert.ok(share <= 0.05, String(share));
  assert.ok(winners(0.3, 100) > 0.8);
});
