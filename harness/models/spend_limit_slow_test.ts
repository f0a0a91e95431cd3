import assert from "node:assert/strict";
import { cli } from "../testing/cli.ts";
import { experiment } from "../testing/experiments.ts";
import { folder } from "../testing/folders.ts";
import { delta, endless, events, standIn } from "../testing/stand_in.ts";
import { inFolder, ruleTask, taskOf } from "../testing/tasks.ts";

const task = taskOf(ruleTask());
const prices = { input: 1, cached: 1, output: 10, as_of: "test" };
const done = delta({ content: "Done." }, "stop");
const counts = { prompt_tokens: 10_000, completion_tokens: 1000, prompt_tokens_details: { cached_tokens: 0 } };
const near = (a, b) => assert.ok(Math.abs(a - b) < 1e-9, `${a} is not ${b}`);

async function run(respond, config) {
  await using server = standIn(respond);
  const base = { backend: "custom", model: "m", base_url: server.url, prices, retry_delay: 0, probes: false };
  return { ...await experiment([task], { ...base, ...config }), requests: server.requests.length };
}

Deno.test("tries that the server reports and then interrupts count against the limit, and in the total", async () => {
  const { requests, stopped, summary } = await run(() => events({ ...delta({}, "aborted"), usage: counts }), {
    max_cost: 0.05,
  });
  assert.deepEqual([requests, stopped], [3, "--max-cost 0.05 was reached"]);
  near(summary.spent.cost_usd, 0.06);
  assert.equal(summary.spent.usage.estimated, undefined);
});

Deno.test("a try with no usage is estimated, said to be, and kept out of its arm's cost", async () => {
  let count = 0;
  const respond = () => count++ === 0 ? events(delta({ content: "x".repeat(4000) })) : events(done, { usage: counts });
  const { records: [record], summary, requests } = await run(respond, { runs: 1, strategies: ["full"] });
  assert.deepEqual([record.failed_usage.output, record.failed_usage.estimated], [1000, true]);
  near(summary.arms[0].cost_usd, (requests - 1) * 0.02);
  near(summary.spent.cost_usd, summary.arms[0].cost_usd + 0.01 + record.failed_usage.prompt / 1e6);
  assert.match(summary.warnings.join(), /Tries that broke off used \$0\.01\d*, in part by our estimate/);
});

Deno.test("replies that never end are stopped at the limit, however many run at once", async () => {
  const more = `data: ${JSON.stringify(delta({ content: "x".repeat(2000) }))}\n\n`;
  const { stopped, summary } = await run(() => endless(delta({ content: "x" }), more), {
    max_cost: 0.5,
    concurrency: 8,
  });
  assert.equal(stopped, "--max-cost 0.5 was reached");
  assert.ok(summary.spent.cost_usd >= 0.5 && summary.spent.cost_usd < 0.6, `${summary.spent.cost_usd}`);
});

Deno.test("on OpenRouter with the user's own key, the upstream cost counts", async () => {
  const usage = { ...counts, cost: 0, is_byok: true, cost_details: { upstream_inference_cost: 0.02 } };
  const config = { backend: "openrouter", prices: undefined, max_cost: 0.05, concurrency: 1 };
  const { requests, summary } = await run(() => events(done, { usage }), config);
  assert.equal(requests, 3);
  near(summary.spent.cost_usd, 0.06);
});

Deno.test("a broken reply is charged for its output, after an early count of 0 and with only a bill to go by", async () => {
  const broken = () => events({ usage: { ...counts, completion_tokens: 0 } }, delta({ content: "x".repeat(12_000) }));
  const early = await run(broken, { max_cost: 0.05 });
  assert.deepEqual([early.requests, early.summary.spent.cost_usd], [2, 0.08]);
  let count = 0;
  const billed = () => events(done, { usage: { ...counts, cost: 0.018 } });
  const config = { backend: "openrouter", prices: undefined, max_cost: 0.08, concurrency: 1 };
  const { requests, summary } = await run(() => count++ === 0 ? billed() : broken(), config);
  assert.equal(requests, 3);
  near(summary.spent.cost_usd, 0.018 + 2 * 0.034);
});

Deno.test("faults before OpenRouter's first bill are tried again", async () => {
  let count = 0;
  const fault = () => events(delta({ content: "Pa" }), { error: { code: 502, message: "Upstream" } });
  const billed = () => events(done, { usage: { ...counts, cost: 0.01 } });
  const config = { backend: "openrouter", prices: undefined, runs: 1, strategies: ["full"] };
  assert.equal((await run(() => count++ < 3 ? fault() : billed(), config)).stopped, undefined);
});

Deno.test("with no cost and no price it stops after two calls, and resumes with prices that count those too", async () => {
  await using server = standIn(() => events(done, { usage: counts }));
  const options = { cwd: folder(inFolder("sample", ruleTask())), env: { OPENROUTER_API_KEY: "sk-test" } };
  const backend = ["--backend", "openrouter", "--model", "m", "--base-url", server.url];
  const first = await cli(["experiment", ...backend, "--tasks", "sample", "--out", "o"], options);
  assert.deepEqual([first.code, server.requests.length], [1, 2]);
  assert.match(first.stderr, /do not say what they cost.*Add --prices/);
  const limits = ["--prices", "input=1,cached=1,output=10", "--max-cost", "0.09", "--concurrency", "1"];
  const second = await cli(["experiment", "--resume", "o", ...limits], options);
  assert.match(second.stderr, /--max-cost 0.09 was reached/);
  assert.equal(server.requests.length, 5);
});

Deno.test("failed tries still count after a resume, once", async () => {
  let broken = true;
  await using server = standIn(() => events({ ...broken ? delta({}, "aborted") : done, usage: counts }));
  const options = { cwd: folder(inFolder("sample", ruleTask())) };
  const design = ["--tasks", "sample", "--runs", "1", "--strategies", "full", "--prices", "input=1,cached=1,output=10"];
  const backend = ["--backend", "custom", "--model", "m", "--base-url", server.url];
  await cli(["experiment", ...backend, ...design, "--max-cost", "0.03", "--out", "o"], options);
  broken = false;
  await cli(["experiment", "--resume", "o"], options);
  assert.equal(server.requests.length, 2);
  const { stdout } = await cli(["experiment", "--resume", "o", "--max-cost", "9", "--json"], options);
  near(JSON.parse(stdout).spent.cost_usd, server.requests.length * 0.02);
  assert.equal((await cli(["replay", "o"], options)).code, 0);
});

Deno.test("an experiment prices each call by the size of its own prompt", async () => {
  let count = 0;
  const usage = () => ({ ...counts, prompt_tokens: count++ === 1 ? 60_000 : 40_000 });
  const tiered = { ...prices, long: { above: 50_000, input: 5, cached: 5, output: 50 } };
  const config = { prices: tiered, runs: 1, strategies: ["full"] };
  const { summary, records: [record], requests } = await run(() => events(done, { usage: usage() }), config);
  near(summary.spent.cost_usd, (requests - 1) * 0.05 + 0.35);
  near(record.cost_usd, summary.spent.cost_usd);
});
