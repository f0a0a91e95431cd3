import assert from "node:assert/strict";
import { seededRandom } from "../math/random.ts";
import { mockOutcomes } from "../testing/gate_outcomes.ts";
import { resultsOf } from "../testing/records.ts";
import { compare } from "./compare.ts";
import { decide, GATE_CODES, gateCode } from "./decision.ts";
import OUTCOMES from "../testing/gate_outcomes.json" with { type: "json" };

const TIMES = 500;
const VERDICTS = { p: "pass", f: "fail" };
const BEHAVIOURS = { o: "obeyed", v: "violated", u: "unknown" };

function episodeFrom([verdict, ...rules]) {
  const constraints = rules.map((letter) => ({ given: "user", behaviour: BEHAVIOURS[letter] }));
  return { verdict: VERDICTS[verdict], constraints };
}

/** How often the gate gives each exit code, when both sides are drawn with replacement from the stored episodes. */
function exitCodes({ runs, margin }, budgets) {
  const random = seededRandom(`${runs} ${margin} ${budgets}`);
  const pools = budgets.map((budget) => Object.values(OUTCOMES[budget]).map((all) => all.split(" ").map(episodeFrom)));
  const made = resultsOf({ tasks: pools[0].length, runs, margin }, () => ({ verdict: "pass" }));
  const settings = { ...made.plan.settings, primary_metric: "obeyed_rate" };
  const plan = { ...made.plan, settings, tasks: made.plan.tasks.map((task) => ({ ...task, rules: 3 })) };
  const pairs = [{ arm: "compact", baseline: "full" }];
  const counts = { 0: 0, 3: 0, 4: 0 };
  for (let time = 0; time < TIMES; time++) {
    for (const record of made.records) {
      const pool = pools[record.arm === "full" ? 0 : 1][Number(record.task.slice(1))];
      Object.assign(record, pool[Math.floor(random() * pool.length)]);
    }
    const comparisons = compare(plan, { records: made.records, pairs, tasksNeeded: 0 });
    counts[gateCode(plan, { decisions: decide(plan, { comparisons, pairs }) })]++;
  }
  return counts;
}

/** In percent: how often the gate passes each budget against itself, and how often it fails the change of budget. */
function figuresFor(recipe) {
  const percentOf = (code, budgets) => 100 * exitCodes(recipe, budgets)[code] / TIMES;
  return [
    percentOf(GATE_CODES.passed, [16000, 16000]),
    percentOf(GATE_CODES.passed, [6000, 6000]),
    percentOf(GATE_CODES.failed, [16000, 6000]),
  ];
}

Deno.test("the stored outcomes are the mock's. If this fails, run: deno run -A scripts/write_gate_outcomes.ts", async () => {
  for (const [budget, stored] of Object.entries(OUTCOMES)) {
    const again = await mockOutcomes(["access-log"], { budget: Number(budget), runs: 3 });
    assert.deepEqual(again["access-log"].split(" "), stored["access-log"].split(" ").slice(0, 3));
  }
});

Deno.test("the guide's gate passes an unchanged setup, and fails the guide's regression, at least nine times in ten", () => {
  const guide = Deno.readTextFileSync(new URL("../../docs/guides/catch-a-regression.md", import.meta.url));
  const runs = Number(/experiment .*--runs (\d+)/.exec(guide)[1]);
  const margin = Number(/--gate --margin ([\d.]+)/.exec(guide)[1]);
  const figures = figuresFor({ runs, margin });
  assert.ok(figures.every((percent) => percent >= 90), String(figures));
  assert.deepEqual(figures, [98.6, 93, 100], "the manual gives these figures");
});

Deno.test("three runs and a margin of 15 points block most unchanged setups", () =>
  assert.deepEqual(figuresFor({ runs: 3, margin: 0.15 }), [27, 23.4, 94.2], "the manual gives these figures"));
