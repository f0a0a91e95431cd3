import assert from "node:assert/strict";
import { adviceWords } from "../report/logs/advice_words.ts";
import { scenariosFor } from "../report/logs/what_if_sections.ts";
import { ClaudeLog, summaryOfLogs } from "../testing/logs.ts";

const summaryOf = (files, ...budgets) => summaryOfLogs(files, { scenarios: scenariosFor({ budgets }) });

/** Each step adds 5,000 tokens to the opening prompt. */
function growing({ opening = 10_000, steps = 100, pauseAt = () => false } = {}) {
  const log = new ClaudeLog("long").user("Go").reply({ written: opening, output: 0 });
  for (let step = 0; step < steps; step++) {
    const sent = opening + step * 5000;
    if (pauseAt(step)) log.wait(20).reply({ written: sent + 5000, output: 0 });
    else log.reply({ cached: sent, written: 5000, output: 0 });
  }
  return log.text;
}

/** One compaction, after which a file of `tokens` is read again, and then once more. */
function readingAgain(tokens) {
  const log = new ClaudeLog("short").user("Keep the prices in whole cents");
  const read = () => {
    log.reply({ fresh: 1, output: 0, tool: { name: "Read", input: { file_path: "/shop/tax.ts" } } });
    log.user([{
      type: "tool_result",
      tool_use_id: log.records.at(-1).message.id,
      content: "a".repeat((tokens - 4) * 4),
    }]);
  };
  read();
  log.compact("Work went on.");
  read();
  read();
  return log.text;
}

Deno.test("a budget pays for the files that are read again, at the rate of the agent's other logs", async () => {
  const [unknown, measured] = await Promise.all([
    summaryOf({ a: growing() }, 100_000),
    summaryOf({ a: growing(), b: readingAgain(12_000) }, 100_000),
  ]);
  assert.deepEqual([unknown.what_if[0].read_again, measured.what_if[0].read_again], [null, {
    files: 1,
    tokens: 12_000,
  }]);
  // The first comes at step 19. From 32,500 tokens there is then one every 14 steps, and from 44,500 every 12.
  assert.deepEqual([unknown.advice[0].compactions, measured.advice[0].compactions], [
    { logged: 0, advised: 6 },
    { logged: 1, advised: 7 },
  ]);
  assert.ok(measured.advice[0].saving_usd < unknown.advice[0].saving_usd);
  assert.equal(
    adviceWords(measured.advice[0]).price,
    "That takes 7 compactions in place of 1, and counts 7 files read again. Each logged one dropped the names of " +
      "about 1 file and 0 commands. Of your 1 message that met one, 1 got lost or changed.",
  );
  assert.match(adviceWords(unknown.advice[0]).price, /read again would lower the saving.* can drop your instructions/);
});

Deno.test("a rate between two replayed sizes gives a cost between theirs", async () => {
  const costs = await Promise.all([4000, 6000, 12_000].map(async (tokens) => {
    const { what_if } = await summaryOf({ a: growing(), b: readingAgain(tokens) }, 100_000);
    return what_if[0].scenarios[0].cost_usd;
  }));
  assert.ok(costs[0] < costs[2]);
  assert.ok(Math.abs(costs[1] - (0.75 * costs[0] + 0.25 * costs[2])) < 1e-6);
});

Deno.test("advice is ranked by the dollars that it saves of the logged bill", async () => {
  const { advice, what_if: [agent] } = await summaryOf({ a: growing({ pauseAt: (step) => step % 10 === 9 }) }, 100_000);
  assert.deepEqual(advice.map(({ budget, lifetime }) => [budget, lifetime]), [[100_000, null], [null, 3600]]);
  const saved = agent.logged_usd - agent.scenarios[0].cost_usd;
  assert.ok(Math.abs(advice[0].saving_usd - saved) < 1e-6);
  assert.deepEqual([advice[1].compactions, advice[1].drops], [{ logged: 0, advised: 0 }, null]);
});

Deno.test("of two budgets that save about the same, the one with fewer compactions is advised", async () => {
  const { advice, what_if: [{ scenarios }] } = await summaryOf({ a: growing() }, 120_000, 100_000, 400_000);
  assert.ok(scenarios[1].cost_usd < scenarios[0].cost_usd);
  assert.deepEqual(advice.map(({ budget }) => budget), [120_000]);
});

Deno.test("a budget that a compaction would fill again is not advised, whatever the formula saves", async () => {
  const { advice, what_if: [agent] } = await summaryOf({ a: growing({ opening: 40_000, steps: 200 }) }, 64_000);
  assert.ok(agent.scenarios[0].cost_usd < 0.8 * agent.baseline_usd);
  assert.deepEqual(advice, []);
});
