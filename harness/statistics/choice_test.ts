import assert from "node:assert/strict";
import { toTerminal } from "../report/blocks.ts";
import { comparisonTable, conclusion } from "../report/conclusion.ts";
import { overview } from "../report/sections.ts";
import { resultsOf } from "../testing/records.ts";
import { summarise } from "./summary.ts";

/** `arms` gives each arm's tokens, and the share of the tasks that it passes. */
function summaryOf(arms, config = {}) {
  const design = { tasks: 20, runs: 1, ...config };
  const defined = Object.entries(arms).map(([name, [, , settings]]) => ({ name, strategy: "full", ...settings }));
  return summarise(resultsOf({ ...design, strategies: undefined, arms: defined }, ({ arm, index }) => {
    const [tokens, share] = arms[arm];
    return { tokens, verdict: index < share * design.tasks ? "pass" : "fail" };
  }));
}
const words = (summary) => toTerminal(conclusion(summary), 10_000);

Deno.test("it chooses the cheapest arm that is not shown to be worse, by cost per solved task", () => {
  const summary = summaryOf({ base: [4000, 1], poor: [100, 0.5], good: [2000, 1] });
  assert.match(
    words(summary),
    /Choose good: it is the cheapest arm that is not shown to be worse, at \$0\.00060 for each solved task\. The next cheapest is base, at \$0\.0012\. The pass rate of good could still be up to 11 points below that of base\. Worse than base: poor\./,
  );
});

Deno.test("a cheap baseline is passed over when an arm beats it, and so is an arm that only matches the baseline", () => {
  const { choice } = summaryOf({ base: [100, 0.5], same: [200, 0.5], best: [9000, 1] });
  assert.deepEqual([choice.arm, choice.reference, choice.too_thin], ["best", "best", []]);
  assert.deepEqual(choice.worse, [{ arm: "base", than: "best" }, { arm: "same", than: "best" }]);
});

Deno.test("the evidence is too thin with few tasks, close costs, or a loss that cannot be ruled out", () => {
  const few = summaryOf({ base: [4000, 1], cheap: [100, 1] }, { tasks: 3 });
  assert.match(words(few), /too thin to choose: this design is too small.*So far, cheap is the cheapest arm/);
  assert.deepEqual(summaryOf({ base: [1000, 1], twin: [1000, 1] }).choice.too_thin, ["close_cost"]);
  assert.deepEqual(summaryOf({ base: [4000, 1], cheap: [100, 0.8] }).choice.too_thin, ["outside_margin"]);
  assert.deepEqual(summaryOf({ base: [4000, 1], cheap: [100, 0.8] }, { margin: 0.5 }).choice.too_thin, []);
  const uneven = resultsOf(
    { tasks: 20 },
    ({ arm, index, run }) =>
      arm === "compact" && index === 0 && run === 1
        ? undefined
        : { verdict: "pass", tokens: arm === "full" ? 900 : 100 },
  );
  assert.deepEqual(summarise(uneven).choice.too_thin, ["uneven"]);
});

Deno.test("a loss within the margin does not rule an arm out, and a control is never chosen", () => {
  const arms = { base: [4000, 1], cheap: [100, 0.92], control: [1, 1, { rules: "withheld" }] };
  assert.deepEqual([{}, { margin: 0.2 }].map((config) => summaryOf(arms, { tasks: 100, ...config }).choice.arm), [
    "base",
    "cheap",
  ]);
  assert.match(words(summaryOf({ base: [1, 0], other: [1, 0] })), /No arm can be chosen/);
});

Deno.test("without prices, tokens are compared between arms of one model, and never between two models", () => {
  const unpriced = { backend: "vllm", model: "a" };
  const one = summaryOf({ base: [4000, 1], cheap: [100, 1] }, unpriced);
  assert.match(words(one), /Choose cheap.* 100 uncached input tokens for each solved task/);
  for (const settings of [{ model: "b" }, { strategy: "compact", summary_model: { model: "b" } }]) {
    const two = summaryOf({ base: [4000, 1], cheap: [100, 1, settings] }, unpriced);
    assert.deepEqual(two.comparisons.map(({ metric }) => metric), ["pass_rate"]);
    assert.match(words(two), /No arm can be named the cheapest/);
    assert.doesNotMatch(toTerminal(overview(two)), /fewest uncached|was cheapest/);
  }
});

Deno.test("an arm's cost per solved task includes its failures, and leaves out its errors", () => {
  const verdicts = ["pass", "fail", "error"];
  const results = resultsOf({ tasks: 1, runs: 3 }, ({ run }) => ({ verdict: verdicts[run - 1] }));
  // Each episode costs $0.0003.
  assert.deepEqual(summarise(results).choice.candidates.map(({ cost_per_solved }) => cost_per_solved), [
    0.0006,
    0.0006,
  ]);
});

Deno.test("an arm that is first only by one lucky pass is not chosen, whichever arm is next", () => {
  const two = { base: [1000, 0.9], lucky: [1020, 0.95] };
  for (const arms of [two, { ...two, between: [1050, 0.95] }]) {
    const { choice } = summaryOf(arms, { margin: 0.5 });
    assert.deepEqual([choice.arm, choice.too_thin, choice.close_to], ["lucky", ["close_cost"], "base"]);
  }
});

Deno.test("an arm that is ranked by its cost is said to have obeyed fewer rules", () => {
  const design = { tasks: 2, runs: 1, strategies: ["full", "compact", "pinned"] };
  const wordsFor = (tokens) => {
    const made = resultsOf(design, ({ arm }) => ({ verdict: "pass", tokens: tokens[arm] }));
    const records = made.records.map((record) => ({
      ...record,
      constraints: [{ given: "user", behaviour: record.arm === "compact" ? "violated" : "obeyed" }],
    }));
    return words(summarise({ ...made, records }));
  };
  const caveat = "but it obeyed 0% of the rules, against 100% for full.";
  assert.ok(
    wordsFor({ full: 1000, compact: 2000, pinned: 3000 }).includes(`next cheapest is compact, at $0.00060, ${caveat}`),
  );
  assert.ok(
    wordsFor({ full: 2000, compact: 1000, pinned: 3000 }).includes(
      `solved task, ${caveat} The next cheapest is full, at $0.00060.`,
    ),
  );
});

Deno.test("an arm that finished no episode is not said to have solved no task", () => {
  const wordsFor = (outcome) => words(summarise(resultsOf({ tasks: 2 }, outcome)));
  assert.match(wordsFor(() => undefined), /No arm can be chosen: no episode finished\./);
  assert.match(wordsFor(() => ({ verdict: "error" })), /No arm can be chosen: no episode finished without an error\./);
  assert.match(
    wordsFor(({ arm }) => ({ verdict: arm === "full" ? "fail" : "error" })),
    /No arm can be chosen: full solved no task; compact finished no episode\./,
  );
});

Deno.test("every arm that is worse than the best is named, and has its test against that arm in a table", () => {
  const weak = Array.from({ length: 10 }, (_, index) => `weak${index}`);
  const summary = summaryOf({ ...Object.fromEntries(weak.map((name) => [name, [100, 0.25]])), combined: [900, 1] });
  assert.ok(words(summary).includes(`Worse than combined: ${weak.join(", ")}.`));
  const [, table] = toTerminal(comparisonTable(summary)).split("Against combined");
  for (const name of weak) assert.match(table, new RegExp(`${name} +pass rate +20 +-75 points .*< 0.001\\n`));
});
