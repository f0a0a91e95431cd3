import assert from "node:assert/strict";
import * as fc from "fast-check";
import { total } from "../math/totals.ts";
import { toTerminal } from "../report/blocks.ts";
import { moneySections } from "../report/logs/money_sections.ts";
import { ClaudeLog, summaryOfLogs } from "../testing/logs.ts";

/** A text that makes a message which we count as `tokens`. */
const sized = (tokens) => "a".repeat((tokens - 4) * 4);
const answer = (log, tokens) =>
  log.user([{ type: "tool_result", tool_use_id: log.records.at(-1).message.id, content: sized(tokens) }]);
const read = (file_path) => ({ name: "Read", input: { file_path } });
const named = (parts, field) => Object.fromEntries(parts.map((part) => [part.tool ?? part.kind, part[field]]));

Deno.test("a part is paid for in each call that sends it, and the hits are the start of the prompt", async () => {
  const log = new ClaudeLog().user(sized(1000)).reply({ written: 11_000, output: 100, tool: read("/shop/tax.ts") });
  // The provider counts half as much again as we do.
  answer(log, 4000).reply({ cached: 11_000, written: 6100, output: 100 });
  log.user(sized(50)).reply({ cached: 10_000, written: 7250 });
  const summary = await summaryOfLogs({ log: log.text });
  const parts = summary.context_parts;
  assert.deepEqual(named(parts, "tokens"), { opening: 30_000, Read: 12_000, pasted: 3000, output: 300, typed: 50 });
  // A write costs $6.25 a million, and a hit $0.50.
  assert.deepEqual(named(parts, "cost_usd"), {
    opening: 0.0725,
    Read: 0.075,
    pasted: 0.013,
    output: 0.001875,
    typed: 0.0003125,
  });
  assert.deepEqual(summary.sessions[0].largest_results, [
    { call: 2, tool: "Read", about: "/shop/tax.ts", tokens: 6000, times_sent: 2, cost_usd: 0.075 },
  ]);
  assert.match(
    toTerminal(moneySections(summary, { most: 5 }), 1000),
    /the opening prompt +30\.0k +66% +\$0\.0725 +45%[^]*\$0\.0750, 6\.0k tokens sent 2 times: Read \/shop\/tax\.ts/,
  );
});

Deno.test("the dearest results of all logs leave none out, and name the call that asked for each", async () => {
  const logOf = (name, sizes) => {
    const log = new ClaudeLog(name).user("Read them.");
    let sent = 0;
    for (const size of sizes) {
      log.reply({ cached: sent, written: 100, tool: read(`/${name}`) });
      answer(log, size).reply({ cached: sent + 100, written: size }).user("Go on.");
      sent += 100 + size;
    }
    return log.text;
  };
  const summary = await summaryOfLogs({ large: logOf("large", Array(12).fill(9000)), small: logOf("small", [2000]) });
  assert.deepEqual(new Set(summary.largest_results.map(({ about }) => about)), new Set(["/large"]));
  assert.match(toTerminal(moneySections(summary, { most: 1 }), 1000), /Read \/large\. .*large, call 1\n/);
});

Deno.test("a compaction ends what a result costs, and growth that no text explains is kept apart", async () => {
  const log = new ClaudeLog().user(sized(10)).reply({ written: 10_010, output: 100, tool: read("a.png") });
  answer(log, 50).reply({ written: 13_210 }).compact(sized(500)).reply({ written: 10_500 });
  const { context_parts } = await summaryOfLogs({ log: log.text });
  const expected = { opening: 30_000, unlogged: 3000, summaries: 500, Read: 100, output: 100, typed: 20 };
  assert.deepEqual(named(context_parts, "tokens"), expected);
});

Deno.test("what a clearing frees is taken from the results", async () => {
  const log = new ClaudeLog().user(sized(10)).reply({ written: 10_010, output: 100, tool: read("a") });
  answer(log, 8000).reply({ written: 18_110, output: 100 }).add({ type: "system", subtype: "microcompact_boundary" })
    .reply({ written: 11_210 });
  const { context_parts } = await summaryOfLogs({ log: log.text });
  assert.deepEqual(named(context_parts, "tokens"), { opening: 30_000, Read: 9000, output: 300, typed: 30 });
});

Deno.test("the parts add up to the logged input and its bill, whatever happens in a conversation", async () => {
  const count = fc.oneof(fc.constant(0), fc.nat(3000), fc.nat(300_000));
  const event = fc.record({
    before: fc.constantFrom("result", "message", "compaction", "clearing", "rewind", "subagent", "nothing"),
    size: fc.integer({ min: 5, max: 3000 }),
    reply: fc.record({
      fresh: count,
      cached: count,
      written: count,
      output: fc.nat(5000),
      oneHour: fc.boolean(),
      model: fc.constantFrom("claude-opus-4-5", "claude-sonnet-4-5", "own-model"),
    }),
  });
  const logOf = (events) => {
    const log = new ClaudeLog().user("Go").reply({ written: 2000 });
    for (const { before, size, reply } of events) {
      if (before === "result") answer(log, size);
      if (before === "message") log.user(sized(size));
      if (before === "compaction") log.compact(sized(size));
      if (before === "clearing") log.add({ type: "system", subtype: "microcompact_boundary" });
      if (before === "rewind") log.user("Again", { parentUuid: null });
      log.reply({ ...reply, tool: read("a") });
      if (before === "subagent") { for (const record of log.records.slice(-2)) record.isSidechain = true; }
    }
    return log.text;
  };
  const addsUp = async (events, fork) => {
    // The second file starts as a copy of the first.
    const summary = await summaryOfLogs({ a: logOf(events), b: logOf([...events.slice(0, 2), fork]) });
    const { context_parts: parts, cost_parts: { fresh, cached, written } } = summary;
    assert.ok(parts.every(({ tokens, cost_usd }) => tokens >= 0 && cost_usd >= 0));
    assert.ok(Math.abs(total(parts.map(({ cost_usd }) => cost_usd ?? 0)) - (fresh + cached + written)) < 1e-8);
    // Each of the two conversations rounds each of its parts.
    assert.ok(Math.abs(total(parts.map(({ tokens }) => tokens)) - summary.total.usage.prompt) <= parts.length);
  };
  await fc.assert(fc.asyncProperty(fc.array(event, { maxLength: 12 }), event, addsUp), {
    numRuns: 60,
  });
});
