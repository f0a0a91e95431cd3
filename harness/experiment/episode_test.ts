import assert from "node:assert/strict";
import { mockHandler } from "../models/mock/server.ts";
import { experiment } from "../testing/experiments.ts";
import { readLines } from "../testing/folders.ts";
import { standIn } from "../testing/stand_in.ts";
import { ruleTask, taskOf } from "../testing/tasks.ts";

const task = taskOf(ruleTask());
const small = { context_budget: [2000], runs: 1 };
const byArm = ({ summary }) => Object.fromEntries(summary.arms.map((arm) => [arm.name, arm]));
const sorted = (records) => records.map(({ timing: _, ...rest }) => JSON.stringify(rest)).sort();

Deno.test("the agent's requests are byte-identical with probes on and off, and probes come last", async () => {
  const sent = async (probes) => {
    await using server = standIn(mockHandler([task.playbook], { seed: 0, ruleLoss: 0 }));
    const config = { ...small, backend: "deepseek", base_url: server.url, strategies: ["compact"], probes };
    const { records: [record] } = await experiment([task], config);
    // Each experiment has a nonce of its own, and the mock's call ids follow from it.
    return { record, texts: server.requests.map(({ text }) => text.replace(/\[[0-9a-f]{16}\]|call_[0-9a-f]{8}/g, "")) };
  };
  const [on, off] = [await sent(true), await sent(false)];
  assert.deepEqual(on.texts.slice(0, off.texts.length), off.texts);
  assert.match(on.texts[off.texts.length], /Which standing instructions/);
  assert.deepEqual(on.record.usage, off.record.usage);
  assert.ok(on.record.compactions > 0 && on.record.probe_cost_usd > 0 && off.record.probe_cost_usd === 0);

  const hashes = async (probes) => {
    const { out, records } = await experiment([task], { ...small, strategies: ["compact"], probes });
    return readLines(`${out}/${records[0].trace}`).filter((e) => e.type === "call" && e.purpose !== "probe").map((e) =>
      e.hash
    );
  };
  assert.deepEqual(await hashes(true), await hashes(false));
});

Deno.test("the probes measure back a planted rule loss of 0, 0.5 and 1", async () => {
  const many = taskOf(ruleTask({ readings: 2, positions: Array(8).fill("user") }));
  for (const loss of [0, 0.5, 1]) {
    const { records } = await experiment([many], { ...small, runs: 40, strategies: ["compact"], mock_rule_loss: loss });
    const results = records.flatMap(({ constraints }) => constraints);
    assert.ok(results.length === 320 && results.every(({ compactions }) => compactions >= 1));
    const chances = results.map(({ compactions }) => (1 - loss) ** compactions);
    const expected = chances.reduce((a, b) => a + b);
    const deviation = Math.sqrt(chances.reduce((sum, p) => sum + p * (1 - p), 0));
    for (const kept of [(r) => r.present, (r) => r.recalled, (r) => r.behaviour === "obeyed"]) {
      const count = results.filter(kept).length;
      assert.ok(Math.abs(count - expected) <= 3 * deviation, `loss ${loss}: ${count} kept, ${expected} expected`);
    }
  }
});

Deno.test("where a rule is given decides what can lose it, and a withheld rule is broken", async () => {
  const arms = [{ name: "full" }, { name: "compact" }, { name: "compact_clear" }, {
    name: "control",
    rules: "withheld",
  }];
  const result = await experiment([task], { context_budget: [2800], runs: 1, arms, mock_rule_loss: 1 });
  const obeyed = (name) => byArm(result)[name].by_position.map(({ obeyed_rate }) => obeyed_rate);
  assert.deepEqual(arms.map(({ name }) => obeyed(name)), [[1, 1, 1], [1, 0, 0], [1, 1, 0], [0, 0, 0]]);
  assert.equal(byArm(result).compact_clear.obeyed_rate, 0.5, "the system control is left out");
  assert.doesNotMatch(Deno.readTextFileSync(`${result.out}/traces/sample.control.1.jsonl`), /ZQ-/);
});

Deno.test("between rewrites a request only appends, and none holds a path of the host", async () => {
  await using server = standIn(mockHandler([task.playbook], { seed: 0, ruleLoss: 0 }));
  const config = { ...small, backend: "deepseek", base_url: server.url, strategies: ["compact_clear"], probes: false };
  const { records: [record], out } = await experiment([task], config);
  const views = server.requests.filter(({ text }) => !text.includes("Stop working")).map(({ body }) =>
    JSON.stringify([body.tools, ...body.messages]).slice(0, -1)
  );
  const breaks = views.filter((view, index) => index > 0 && !view.startsWith(views[index - 1]));
  assert.deepEqual([breaks.length, views.length], [record.compactions, record.steps]);
  assert.ok(views.every((view) => !view.includes(out.slice(0, -4))));
});

Deno.test("an episode's usage and cost are what the provider billed, summaries included and probes apart", async () => {
  const billed = { prompt: 0, cached: 0, output: 0 };
  const mock = mockHandler([task.playbook], { seed: 0, ruleLoss: 0 });
  await using server = standIn(async (request) => {
    const probe = (await request.clone().text()).includes("Which standing instructions");
    const response = await mock(request);
    const usage = JSON.parse(/"usage":(.*)\}\n/.exec(await response.clone().text())[1]);
    if (probe) return response;
    billed.prompt += usage.prompt_tokens;
    billed.cached += usage.prompt_cache_hit_tokens;
    billed.output += usage.completion_tokens;
    return response;
  });
  const { records: [record] } = await experiment([task], {
    ...small,
    backend: "deepseek",
    base_url: server.url,
    strategies: ["compact"],
  });
  assert.deepEqual(record.usage, billed);
  const dollars = ((billed.prompt - billed.cached) * 0.3 + billed.cached * 0.006 + billed.output * 1.2) / 1e6;
  assert.ok(Math.abs(record.cost_usd - dollars) < 1e-9 && record.overhead_usage.output > 0 && billed.cached > 0);
});

Deno.test("a seed decides a mock experiment, whatever the concurrency", async () => {
  const run = async (config) => sorted((await experiment([task], { ...small, runs: 4, ...config })).records);
  const first = await run({ concurrency: 1 });
  assert.deepEqual(await run({ concurrency: 12 }), first);
  assert.notDeepEqual(await run({ seed: 1 }), first);
});

Deno.test("episodes share a cached prefix only with cache_scope: arm", async () => {
  const firstHit = async (cache_scope) => {
    const { out } = await experiment([task], { runs: 2, concurrency: 1, strategies: ["full"], cache_scope });
    return readLines(`${out}/traces/sample.full.2.jsonl`).find(({ type }) => type === "call").reply.usage.cached;
  };
  assert.equal(await firstHit("episode"), 0);
  assert.ok(await firstHit("arm") > 0);
});

Deno.test("overflow and the step limit are failures, not errors", async () => {
  const narrow = byArm(await experiment([task], { ...small, context_window: 4000 }));
  assert.deepEqual([narrow.full.stops, narrow.full.pass_rate, narrow.compact.pass_rate], [{ overflow: 1 }, 0, 1]);
  assert.equal(narrow.full.obeyed_rate, 0, "an arm gains nothing by derailing");
  const { records: [record] } = await experiment([task], { runs: 1, strategies: ["full"], max_steps: 1 });
  assert.deepEqual([record.verdict, record.stop, record.steps], ["fail", "max_steps", 1]);
});

Deno.test("a spending limit stops new calls, keeps finished episodes, and counts unfinished ones", async () => {
  const { records, stopped, summary } = await experiment([task], {
    ...small,
    runs: 20,
    max_cost: 0.02,
    concurrency: 3,
  });
  assert.match(stopped, /--max-cost 0.02/);
  assert.ok(records.length > 0 && records.length < 60);
  assert.ok(summary.spent.cost_usd >= 0.02 && summary.spent.cost_usd < 0.024, String(summary.spent.cost_usd));
});

Deno.test("the report warns of too few compactions, and of a rule that tempts nobody", async () => {
  const warnings = async (files, config) =>
    (await experiment([taskOf(files)], { runs: 1, ...config })).summary.warnings.join();
  assert.match(await warnings(ruleTask(), {}), /Fewer than 2 compactions .* in sample \(4 of 4 rules\)/);
  assert.match(await warnings(ruleTask(), small), /^The cost result may not carry over/);
  const idle = ruleTask();
  idle["task.yaml"] = idle["task.yaml"].replace("^ZQ-1", "done");
  assert.match(
    await warnings(idle, { arms: [{ name: "control", rules: "withheld" }] }),
    /never stated.*sample\/user1 \(1 of 1\)\.$/,
  );
});
