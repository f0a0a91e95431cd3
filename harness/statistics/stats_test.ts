import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pairsAgainst } from "../experiment/arms.ts";
import { seededRandom } from "../math/random.ts";
import { toTerminal } from "../report/blocks.ts";
import { conclusion } from "../report/conclusion.ts";
import { resultsOf } from "../testing/records.ts";
import { compare } from "./compare.ts";
import { gateCode } from "./decision.ts";
import { sensitivityOf } from "./power.ts";
import { summarise } from "./summary.ts";
import { holm, relabel, signFlip, sum, tInterval } from "./tests.ts";

const near = (actual, expected, within = 5e-5) =>
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not ${expected}`);
const passIf = (passed, tokens) => ({ verdict: passed ? "pass" : "fail", ...tokens && { tokens } });
const words = (summary) => toTerminal(conclusion(summary), 10_000);
const comparisonsOf = ({ plan, records }) =>
  compare(plan, { records, pairs: pairsAgainst("full", plan.arms), tasksNeeded: 0 });

for (
  const [counts, mean, p, interval] of [
    [[], 0, 1, [-0.1762, 0.1762]],
    [[3, 3, 3, 3, 3], 0.4167, 0.0625, [0, 0.7404]],
    [[3, 3, 3, 3, 3, 3], 0.5, 0.03125, [0.0991, 0.8240]],
    [[3, 2, 2, 1, 1, 1, 1, 0, 0, 0, 0, -1], 0.2778, 0.046875, [0.0556, 0.5400]],
  ]
) {
  Deno.test(`12 tasks whose pass counts differ by [${counts}] give p = ${p}`, () => {
    const results = resultsOf(
      { tasks: 12 },
      ({ arm, run, index }) => passIf(run <= (arm === "full" ? -1 : 1) * (counts[index] ?? 0)),
    );
    const [found] = summarise(results).comparisons;
    assert.deepEqual([found.arm, found.baseline, found.metric, found.p, found.p_adjusted], [
      "compact",
      "full",
      "pass_rate",
      p,
      p,
    ]);
    [mean, ...interval].forEach((value, index) => near([found.difference, ...found.interval][index], value));
    assert.equal(found.outcome, p <= 0.05 ? "better" : "inconclusive");
  });
}

Deno.test("the sign-flip test equals a count over every pattern of signs", () =>
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -7, max: 7 }), { maxLength: 10 }), (counts) => {
      const sums = Array.from({ length: 2 ** counts.length }, (_, signs) =>
        sum(counts.map((count, bit) => signs >> bit & 1 ? -count : count)));
      assert.equal(
        signFlip(counts.map((count) =>
          count / 7
        )),
        sums.filter((total) => Math.abs(total) >= Math.abs(sum(counts))).length / sums.length,
      );
    }),
    { seed: 1, numRuns: 300 },
  ));

Deno.test("with many tasks it draws at random, from its seed, and agrees with the binomial distribution", () => {
  const differences = Array.from({ length: 100 }, (_, index) => index < 60 ? 1 : -1);
  near(signFlip(differences), 0.05689, 0.005);
  assert.equal(signFlip(differences, 1), signFlip(differences, 1));
  assert.ok(signFlip(Array(100).fill(1)) > 0);
});

Deno.test("Holm's correction, the t interval and relabelling match worked examples", () => {
  holm([0.04, 0.01, 0.03, 0.9]).forEach((p, index) => near(p, [0.09, 0.04, 0.09, 0.9][index]));
  tInterval([1, 2, 3]).forEach((end, index) => near(end, [-0.48414, 4.48414][index]));
  // Fisher's exact test gives 0.02301 for 8 of 10 against 2 of 10.
  const runs = (passes) => Array.from({ length: 10 }, (_, index) => Number(index < passes));
  near(relabel([{ arm: runs(8), baseline: runs(2) }]), 0.02301, 0.004);
});

/** The share of simulated experiments in which some arm is declared better or worse. */
function winners(times, design, chance) {
  const random = seededRandom(JSON.stringify(design));
  let count = 0;
  for (let time = 0; time < times; time++) {
    const ease = Array.from({ length: design.tasks }, random);
    const results = resultsOf(design, ({ arm, index }) => passIf(random() < chance(arm, ease[index])));
    if (comparisonsOf(results).some(({ metric, outcome }) => metric === "pass_rate" && outcome !== "inconclusive")) {
      count++;
    }
  }
  return count / times;
}

Deno.test("in 2,000 experiments with identical arms, at most 5% declare a winner", () => {
  for (const strategies of [["full", "compact"], ["full", "compact", "pinned"]]) {
    for (const chance of [() => 0.5, (_, ease) => ease]) {
      const share = winners(2000, { tasks: 16, strategies }, chance);
      assert.ok(share > 0 && share <= 0.05, String(share));
    }
  }
});

Deno.test("a pass rate of 0.7 against 0.3 is found at least 90% of the time with 16 tasks × 3 runs", () =>
  assert.ok(winners(2000, { tasks: 16 }, (arm) => arm === "full" ? 0.3 : 0.7) >= 0.9));

Deno.test("the difference that a design is said to find is found about four times in five", () => {
  const of = (design) => sensitivityOf(resultsOf(design, () => undefined).plan);
  const size = of({ tasks: 16 }).detectable_difference;
  const share = winners(500, { tasks: 16 }, (arm, ease) => (arm === "full" ? 0 : size) + ease * (1 - size));
  assert.ok(share > 0.7 && share < 0.9, `${size} was found in ${share}`);
  assert.ok(of({ tasks: 400 }).detectable_difference < of({ tasks: 50 }).detectable_difference);
  assert.deepEqual(of({ tasks: 6, strategies: ["full", "compact", "pinned"] }), {
    tasks: 6,
    tasks_needed: 7,
    detectable_difference: null,
  });
});

Deno.test("no winner is declared if scoring an error the other way would change it, and the pair is named", () => {
  const withErrors = (tasks) =>
    summarise(
      resultsOf({ tasks, runs: 1 }, ({ arm, index }) =>
        index === 0 && arm !== "full" ? { verdict: "error" } : index === 0 ? passIf(true) : passIf(arm !== "full")),
    );
  const fragile = withErrors(7);
  assert.deepEqual([fragile.comparisons[0].p, fragile.decisions[0].outcome, fragile.arms[1].errors], [
    0.03125,
    "inconclusive",
    1,
  ]);
  assert.match(
    words(fragile),
    /scoring the incomplete pairs the other way changes that[^]*Incomplete pairs.*t0 run 1 \(compact\)/,
  );
  assert.equal(withErrors(12).decisions[0].outcome, "better");
  const cutShort = summarise(resultsOf({ tasks: 8 }, ({ arm, run }) => run > 1 ? undefined : passIf(arm !== "full")));
  assert.equal(cutShort.decisions[0].outcome, "inconclusive");
});

Deno.test("only the primary metric decides, cost is tested as a ratio, and any arm can be the baseline", () => {
  const halved = (config) =>
    resultsOf(
      { tasks: 8, ...config },
      ({ arm, index }) => passIf(true, 10 ** (index % 3 + 3) * (arm === "full" ? 2 : 1)),
    );
  const summary = summarise(halved({}));
  const cost = summary.comparisons.find(({ metric }) => metric === "cost");
  near(cost.ratio, 0.5);
  near(cost.difference, -(3 * 1e3 + 3 * 1e4 + 2 * 1e5) / 8 * 0.3 / 1e6, 1e-9);
  assert.deepEqual([cost.outcome, summary.decisions[0].outcome], ["better", "inconclusive"]);
  assert.match(words(summarise(halved({ primary_metric: "cost" }))), /compact is better than full in cost: -50%/);
  assert.match(
    words(summarise(halved({ primary_metric: "cost" }), "compact")),
    /full is worse than compact in cost: \+100%/,
  );
});

Deno.test('"cheaper and no worse" needs both, and the gate tells worse from inconclusive', () => {
  const ask = (config, passes, tokens = 500) => {
    const results = resultsOf(
      { tasks: 30, ...config },
      ({ arm }) => arm === "full" ? passIf(true, 1000) : passIf(passes, tokens),
    );
    const { decisions } = summarise(results);
    return [decisions[0].cheaper_and_no_worse, gateCode(results.plan, { decisions })];
  };
  assert.deepEqual(ask({ margin: 0.1 }, true), ["yes", 0]);
  assert.deepEqual(ask({ margin: 0.02 }, true), ["unknown", 4]);
  assert.deepEqual(ask({ margin: 0.1 }, true, 2000), ["no", 0]);
  assert.deepEqual(ask({ margin: 0.1 }, false), ["no", 3]);
  assert.deepEqual([ask({}, true)[1], ask({}, false)[1], ask({ primary_metric: "cost" }, true)[1]], [4, 3, 0]);
  assert.equal(ask({ primary_metric: "cost" }, false)[1], 3, "a cheaper arm that fails its tasks does not get through");
});

Deno.test("with three tasks and many runs, the within-task test is shown, and decides only if chosen beforehand", () => {
  const few = (config) =>
    summarise(resultsOf({ tasks: 3, runs: 20, ...config }, ({ arm, run }) => passIf(run <= (arm === "full" ? 6 : 15))));
  assert.match(
    words(few({})),
    /is inconclusive.*on these tasks only, gives p < 0.001[^]*With 3 tasks, no difference can be significant/,
  );
  assert.match(
    words(few({ within_task: true })),
    /compact is better than full in pass rate, on these tasks only: \+45 points/,
  );
});

Deno.test("pass@k, pass^k, rates by tag and cost per solved task", () => {
  const [arm] = summarise(resultsOf({ tasks: 2 }, ({ run, index }) => passIf(run <= index + 1))).arms;
  assert.deepEqual(
    arm.repeats.map(({ k, pass_at_k, pass_all_k }) => [k, Math.round(pass_at_k * 6), Math.round(pass_all_k * 6)]),
    [[1, 3, 3], [2, 5, 1], [3, 6, 0]],
  );
  assert.deepEqual(arm.by_tag.map(({ tag, pass_rate }) => [tag, pass_rate]), [["even", 1 / 3], ["odd", 2 / 3]]);
  near(arm.cost_per_solved_usd, 6 * 0.0003 / 3, 1e-12);
});

Deno.test("one costly run among cheap ones makes no verdict: the test is of the same mean cost that is shown", () => {
  const design = { tasks: 1, runs: 20, within_task: true, primary_metric: "cost" };
  const results = resultsOf(
    design,
    ({ arm, run }) => passIf(true, arm === "full" ? 1000 + run : run === 1 ? 12_000 : 500 + run),
  );
  assert.equal(summarise(results).decisions[0].outcome, "inconclusive");
});
