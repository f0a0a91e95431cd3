import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pairsAgainst } from "../experiment/arms.ts";
import { seededRandom } from "../math/random.ts";
import { toTerminal } from "../report/blocks.ts";
import { conclusion, effectOf } from "../report/conclusion.ts";
import { resultsOf } from "../testing/records.ts";
import { compare } from "./compare.ts";
import { rateFigures } from "./intervals.ts";
import { summarise } from "./summary.ts";
import { signFlip } from "./tests.ts";

const words = (results) => toTerminal(conclusion(summarise(results)), 10_000);

Deno.test("an interval leaves out 0 exactly when p is at most 0.05, in the data and as it is printed", () => {
  const seen = new Set();
  const design = fc.record({
    tasks: fc.oneof({ weight: 30, arbitrary: fc.integer({ min: 1, max: 16 }) }, {
      weight: 1,
      arbitrary: fc.constant(30),
    }),
    runs: fc.integer({ min: 1, max: 3 }),
    lead: fc.integer({ min: -5, max: 5 }),
    errors: fc.constantFrom(0, 0, 0.05),
    seed: fc.nat(),
  });
  const agrees = ({ tasks, runs, lead, errors, seed }) => {
    const random = seededRandom(seed);
    const { plan, records } = resultsOf({ tasks, runs }, ({ arm, index }) => {
      const edge = (arm === "full" ? -lead : lead) / 15;
      const verdict = random() < errors ? "error" : random() < 0.5 + edge ? "pass" : "fail";
      return { verdict, tokens: Math.round(1000 * 3 ** (index % 4) * (1 + edge / 2 + random())) };
    });
    for (const item of compare(plan, { records, pairs: pairsAgainst("full", plan.arms), tasksNeeded: 0 })) {
      const isSignificant = item.p <= 0.05;
      const side = Math.sign(item.metric === "cost" ? item.ratio - 1 : item.difference);
      const printed = effectOf(item)[1];
      const intervals = [
        item.interval,
        item.ratio_interval?.map(Math.log),
        printed !== "n/a" && printed.split(" to ").map(parseFloat),
      ];
      for (const [low, high] of intervals.filter(Boolean)) {
        assert.equal(low > 0 ? 1 : high < 0 ? -1 : 0, isSignificant ? side : 0, JSON.stringify(item));
        seen.add(`${item.metric} ${isSignificant}`);
      }
      assert.ok(item.metric === "cost" || item.interval, "a rate always has an interval");
    }
  };
  fc.assert(fc.property(design, agrees), { seed: 1, numRuns: 600 });
  assert.equal(seen.size, 4, "both metrics were seen with and without a difference");
});

Deno.test("the interval of a rate holds the true difference at least 95 times in 100", () => {
  const random = seededRandom("coverage");
  const rate = (chance, runs) => Array.from({ length: runs }).filter(() => random() < chance).length / runs;
  for (const [tasks, runs] of [[8, 1], [12, 3], [16, 5]]) {
    for (const truth of [0, 0.03, 0.1, 0.2, 0.4]) {
      const held = Array.from({ length: 1000 }).filter(() => {
        const differences = Array.from({ length: tasks }, () => {
          const ease = random() * (1 - truth);
          return rate(ease + truth, runs) - rate(ease, runs);
        });
        const [low, high] = rateFigures({ differences, p: signFlip(differences), seed: 0 }, []).interval;
        return low <= truth && truth <= high;
      });
      assert.ok(held.length >= 950, `${tasks} × ${runs} at ${truth}: ${held.length}`);
    }
  }
});

Deno.test("two tasks give the cost no interval", () => {
  const results = resultsOf(
    { tasks: 2, primary_metric: "cost" },
    ({ arm, index }) => ({ verdict: "pass", tokens: arm === "full" ? 1000 : 1279 + index }),
  );
  const { interval, ratio_interval } = summarise(results).comparisons.find(({ metric }) => metric === "cost");
  assert.deepEqual([interval, ratio_interval], [null, null]);
  assert.match(words(results), /inconclusive in cost: \+28% \(p = 0\.500\)/);
});

Deno.test("where the correction for several arms changes the verdict, the interval stands beside its own p", () => {
  const results = resultsOf(
    { tasks: 6, runs: 1, strategies: ["full", "compact", "pinned"] },
    ({ arm }) => ({ verdict: arm === "full" ? "fail" : "pass" }),
  );
  assert.match(
    words(results),
    /95% interval \+\d+ to \+100, p = 0\.032, but p = 0\.063 when corrected for the number of arms/,
  );
});
