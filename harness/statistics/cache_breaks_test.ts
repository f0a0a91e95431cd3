import assert from "node:assert/strict";
import { toTerminal } from "../report/blocks.ts";
import { costSection } from "../report/cost_sections.ts";
import { resultsOf } from "../testing/records.ts";
import { summariseBreaks } from "./cache_breaks.ts";
import { summarise } from "./summary.ts";

const BREAK = {
  cause: "summary",
  role: "user",
  measured: true,
  tokens: 100,
  freed: 1000,
  calls_after: 3,
  cost_usd: 1,
  overhead_cost_usd: 3,
  saving_per_call_usd: 2,
};

Deno.test("breaks count as measured only if every one of them is", () => {
  assert.equal(summariseBreaks([BREAK, BREAK])[0].measured, true);
  assert.equal(summariseBreaks([BREAK, { ...BREAK, measured: false }])[0].measured, false);
});

Deno.test("a rewrite that makes the request longer never breaks even", () => {
  assert.equal(summariseBreaks([BREAK])[0].break_even_calls, 2);
  assert.equal(summariseBreaks([{ ...BREAK, freed: -1000, saving_per_call_usd: -2 }])[0].break_even_calls, null);
});

Deno.test("the report says what compacting cost an arm in all, with every summary call and no other cache break", () => {
  const usage = { prompt: 500, cached: 0, output: 50 };
  const own = { ...BREAK, overhead: usage };
  const none = { ...BREAK, overhead: { prompt: 0, cached: 0, output: 0 }, overhead_cost_usd: 0 };
  const others = [{ ...none, cause: "idle", role: "none" }, { ...none, cause: "edit", text: { was: "a", now: "b" } }];
  const reportWith = (fields) => {
    const made = resultsOf({ tasks: 1, runs: 2 }, () => ({ verdict: "pass", tokens: 1e8 }));
    const records = made.records.map((record) =>
      record.arm === "full" ? record : { ...record, compactions: 2, cache_breaks: [own, own, ...others], ...fields }
    );
    return toTerminal(costSection(summarise({ ...made, records })), 10_000);
  };
  // A third summary in each episode was paid for, and led to no break.
  const report = reportWith({ summary_charges: [{ usage, cost_usd: 9 }] });
  const sentence = "Compacting cost compact $22.00 in all, 37% of its $60.00: $18.00 for summary calls and $4.00 for " +
    "cache misses (4 compactions in 2 episodes).";
  assert.ok(report.includes(sentence), report);
  assert.doesNotMatch(report, /Compacting cost full/);
  assert.match(reportWith({}), /Compacting cost compact \$16\.00 in all/, "older results have only their breaks");
  assert.match(
    reportWith({ summary_charges: [{ usage, cost_usd: null }] }),
    /Compacting took compact 1\.0k tokens in and 100 out for summary calls, and 400 that missed the cache/,
  );
});
