import assert from "node:assert/strict";
import { estimateTokens } from "../agent/tokens.ts";
import { toTerminal } from "../report/blocks.ts";
import { overview } from "../report/sections.ts";
import { summariseBreaks } from "../statistics/cache_breaks.ts";
import { experiment } from "../testing/experiments.ts";
import { ruleTask, taskOf } from "../testing/tasks.ts";
import { trajectoryOf } from "../trajectory/recorder.ts";
import { cacheBreaksOf } from "./cache_breaks.ts";

/** A message that we count as `tokens`. */
const sized = (role, tokens, mark = "a") => ({ role, content: mark.repeat((tokens - 4) * 4) });
const said = (message) => ({ type: "message", message });
const called = (purpose, view, cached, output = 0) => ({
  type: "call",
  purpose,
  estimated: estimateTokens(view),
  reply: { usage: { prompt: estimateTokens(view), cached, output } },
});

const PRICES = { input: 1, cached: 0.1, output: 5 };
const breaksIn = (events, prices = PRICES) =>
  cacheBreaksOf(trajectoryOf(events, { defaultModel: "m", models: { m: { prices } } }));

Deno.test("a break names its message and cause, and its break-even follows from the prices", () => {
  const [system, old, kept, fresh, summary] = [
    sized("system", 1000),
    sized("user", 5000),
    sized("user", 400, "k"),
    sized("user", 300, "f"),
    sized("user", 200, "s"),
  ];
  const view = [system, summary, kept, fresh];
  const episode = (cached) => [
    ...[system, old, kept].map(said),
    { type: "request" },
    called("agent", [system, old, kept], 0),
    said(fresh),
    called("summary", [system, old], 6000, 200),
    { type: "rewrite", cause: "summary", view },
    { type: "request" },
    called("agent", view, cached),
    { type: "request" },
    called("agent", view, 1900),
  ];
  const overhead = { prompt: 6000, cached: 6000, output: 200 };
  const expected = {
    step: 2,
    model: "m",
    overhead_model: "m",
    message: 1,
    role: "user",
    cause: "summary",
    freed: 4800,
    prompt: 1900,
    overhead,
    calls_after: 2,
  };
  assert.partialDeepStrictEqual(breaksIn(episode(null)), [{ ...expected, tokens: 600, measured: false }]);
  assert.partialDeepStrictEqual(breaksIn(episode(0)), [{ ...expected, tokens: 1600, measured: true }]);
  // The miss adds 600 × 0.9, the summary costs 6000 × 0.1 + 200 × 5, and each later call saves 4800 × 0.1.
  const [{ break_even_calls }] = summariseBreaks(breaksIn(episode(1000)));
  assert.ok(Math.abs(break_even_calls - 2140 / 480) < 1e-9);
});

Deno.test("the breaks account for what compaction adds to the bill, and the report says when full is cheapest", async () => {
  const config = { runs: 1, context_budget: [2000], strategies: ["full", "compact"], mock_rule_loss: 0 };
  const { records, summary } = await experiment([taskOf(ruleTask())], config);
  const [full, compact] = config.strategies.map((name) => records.find(({ arm }) => arm === name));
  assert.deepEqual([full.cache_breaks.length, compact.cache_breaks.length], [0, compact.compactions]);
  const [item] = summary.arms[1].cache_breaks;
  const inAll = item.breaks * (item.miss_cost_usd + item.summary_cost_usd);
  assert.ok(compact.summary_charges[0].cost_usd > 0);
  assert.ok(Math.abs(summary.arms[1].compaction_cost.cost_usd - inAll) < 1e-8);
  const explained = item.breaks *
    (item.miss_cost_usd + item.summary_cost_usd - item.calls_after * item.freed_tokens * 0.006 / 1e6);
  assert.ok(
    Math.abs(explained / (compact.cost_usd - full.cost_usd) - 1) < 0.15,
    `${explained} of ${compact.cost_usd - full.cost_usd}`,
  );
  assert.match(toTerminal(overview(summary)), /full was cheapest/);
});

/**
 * A summary of 200 tokens replaces 5,000. The next request has 1,500 tokens: the system prompt's 1,000, the summary,
 * and 300 that are new. `usage` is what the provider reports for it.
 */
function breakAtSummary({ usage = {}, prices = PRICES }) {
  const [system, old, fresh] = [sized("system", 1000), sized("user", 5000), sized("user", 300, "f")];
  const view = [system, sized("user", 200, "s"), fresh];
  const events = [
    said(system),
    said(old),
    { type: "request" },
    called("agent", [system, old], 0),
    said(fresh),
    { type: "rewrite", cause: "summary", view },
    { type: "request" },
    { ...called("agent", view), reply: { usage: { prompt: 1500, cached: 1000, output: 0, ...usage } } },
  ];
  return breaksIn(events, prices)[0];
}

Deno.test("missed tokens cost the write price less the read price, and more if they are stored for an hour", () => {
  const prices = { ...PRICES, written: 1.25, written_1h: 3 };
  // 200 × (1.25 - 0.1), and 200 × (3 - 0.1).
  assert.equal(breakAtSummary({ prices, usage: { written: 500 } }).cost_usd, 0.00023);
  assert.equal(breakAtSummary({ prices, usage: { written: 500, written_1h: 500 } }).cost_usd, 0.00058);
});

Deno.test("a break in a long prompt is priced at the long-prompt rates", () => {
  const long = { above: 1000, input: 2, cached: 0.2, output: 10 };
  // 200 × (2 - 0.2).
  assert.equal(breakAtSummary({ prices: { ...PRICES, long } }).cost_usd, 0.00036);
});

Deno.test("a rewrite that gets below the long-prompt rates saves on the tokens that stay too", () => {
  const long = { above: 2000, input: 2, cached: 0.2, output: 10 };
  const { saving_per_call_usd } = breakAtSummary({ prices: { ...PRICES, long } });
  // 6,300 × 0.2 - 1,500 × 0.1.
  assert.equal(saving_per_call_usd.toFixed(8), "0.00111000");
});

Deno.test("a break has twice the tokens where the provider counts twice our estimate", () => {
  const { tokens, freed } = breakAtSummary({ usage: { prompt: 3000, cached: null } });
  assert.deepEqual({ tokens, freed }, { tokens: 400, freed: 9600 });
});

Deno.test("a break costs nothing if the provider had even the new tokens in its cache", () => {
  const { tokens, cost_usd } = breakAtSummary({ usage: { cached: 1500 } });
  assert.deepEqual({ tokens, cost_usd }, { tokens: 0, cost_usd: 0 });
});
