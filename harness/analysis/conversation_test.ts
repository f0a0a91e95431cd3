import assert from "node:assert/strict";
import { toAtif } from "../report/atif.ts";
import { storedTrajectory } from "../results/read.ts";
import { experiment } from "../testing/experiments.ts";
import { parsedConfig } from "../testing/external_agents.ts";
import { folder } from "../testing/folders.ts";
import { summaryOfLogs, summaryOfPaths } from "../testing/logs.ts";
import { assistant, reply } from "../testing/scripted.ts";
import { ruleTask, taskOf } from "../testing/tasks.ts";
import { trajectoryOf } from "../trajectory/recorder.ts";
import { analyse } from "./conversation.ts";

Deno.test("an episode has the same cost, compactions, breaks and rules in its record, its trace and its ATIF export", async () => {
  const task = taskOf(ruleTask({ positions: ["user"] }));
  const arms = {
    compact: null,
    compact_clear: null,
    pinned: null,
    reviewed: { strategy: "compact", variants: { buddy: {} } },
  };
  const results = await experiment([task], parsedConfig({ context_budget: 2000, mock_rule_loss: 1, arms }));
  const options = { rules: task.constraints.map(({ rule }) => rule) };
  const fates = new Set();
  const exports = {};
  for (const record of results.records) {
    const exported = toAtif(results.plan, { record, trajectory: storedTrajectory(record, results) });
    exports[`${record.arm}.json`] = JSON.stringify(exported);
    const [trace, atif] = await Promise.all([
      summaryOfPaths([`${results.out}/${record.trace}`], options),
      summaryOfLogs({ "a.json": JSON.stringify(exported) }, options),
    ].map(async (summary) => {
      const { file: _file, format: _format, ...session } = (await summary).sessions[0];
      return session;
    }));
    assert.deepEqual(atif, trace, record.arm);
    const breaks = ({ cache_breaks }) => cache_breaks.map(({ tokens, cost_usd }) => [tokens, cost_usd]);
    assert.deepEqual(
      [trace.simulated, trace.cost_usd, trace.compactions.length, breaks(trace)],
      [true, record.cost_usd, record.compactions, breaks(record)],
    );
    assert.ok(record.compactions > 0);
    const { fate } = trace.followed.find(({ rule }) => rule === 1).fates.at(-1);
    assert.equal(fate === "word_for_word", record.constraints[0].present, record.arm);
    fates.add(fate);
  }
  assert.deepEqual([...fates].sort(), ["gone", "word_for_word"]);
  const [alone, both] = await Promise.all(
    [[], [folder(exports)]].map((more) => summaryOfPaths([results.out, ...more])),
  );
  assert.deepEqual([both.total, both.skipped.copied_files], [alone.total, 4]);
});

Deno.test("a miss that only the provider's counts show is a break in our own traces too", () => {
  const step = (cached, minutes) => [{ type: "request" }, {
    type: "call",
    purpose: "agent",
    at: minutes * 60_000,
    reply: { ...reply(assistant("")), usage: { prompt: 9000, cached, output: 0 } },
  }];
  const events = [step(0, 0), step(9000, 1), step(0, 20), step(2000, 21)].flat();
  const { cacheBreaks } = analyse(trajectoryOf(events, { defaultModel: "m" }));
  assert.deepEqual(cacheBreaks.map(({ step, cause, tokens }) => [step, cause, tokens]), [[3, "idle", 9000], [
    4,
    "unknown",
    7000,
  ]]);
});
