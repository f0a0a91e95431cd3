import assert from "node:assert/strict";
import { draw } from "../math/random.ts";
import { mockHandler } from "../models/mock/server.ts";
import { experiment } from "../testing/experiments.ts";
import { delta, events, refusal, standIn } from "../testing/stand_in.ts";
import { ruleTask, taskOf } from "../testing/tasks.ts";

const task = taskOf(ruleTask({ readings: 2 }));
const mock = () => mockHandler([task.playbook], { seed: 0, ruleLoss: 1 });

async function against(handler, config = {}, tasks = [task]) {
  await using server = standIn(handler);
  const base = {
    backend: "deepseek",
    base_url: server.url,
    runs: 1,
    strategies: ["full"],
    retry_delay: 0,
    probes: false,
  };
  return { ...await experiment(tasks, { ...base, ...config }), requests: server.requests };
}

/** The mock, with each reply's text changed by `edit`. */
function edited(edit) {
  const handler = mock();
  return async (request) => {
    const response = await handler(request);
    return new Response(edit(await response.text()), response);
  };
}

Deno.test("with a transient fault in 20% of requests and 8 attempts, 200 episodes end as they do with none", async () => {
  const files = ruleTask({ readings: 2 });
  const strict = taskOf({
    ...files,
    "task.yaml": files["task.yaml"].replace("id: user1", "id: user1\n    critical: true"),
  });
  const config = { runs: 100, strategies: ["full", "compact"], context_budget: [2000], max_attempts: 8, probes: true };
  const [healthy, broken] = [mock(), edited((text) => text.slice(0, text.length / 2))];
  let count = 0;
  const faults = [
    () => refusal(429, "Busy", { "retry-after": "0" }),
    () => refusal(500, "Oops"),
    () => refusal(503, "Full"),
    broken,
  ];
  const faulty = await against(
    (request) => draw(count++) < 0.2 ? faults[count % 4](request) : healthy(request),
    config,
    [strict],
  );
  const clean = await against(mock(), config, [strict]);
  const outcomes = ({ records }) =>
    records.map((r) => JSON.stringify([r.arm, r.run, r.verdict, r.steps, r.constraints, r.usage.output])).sort();
  assert.deepEqual(outcomes(faulty), outcomes(clean));
  assert.deepEqual(clean.summary.arms.map(({ passed, episodes }) => [passed, episodes]), [[100, 100], [0, 100]]);
  const retried = faulty.records.reduce((sum, { notices }) => sum + (notices.retry ?? 0), 0);
  assert.equal(retried, faulty.requests.length - clean.requests.length);
  assert.ok(retried > 0.17 * faulty.requests.length);
});

for (const status of [401, 402]) {
  Deno.test(`${status} stops the whole experiment at once, and keeps finished work`, async () => {
    let count = 0;
    const handler = mock();
    const { records, stopped, requests, summary } = await against(
      (request) => ++count > 12 ? refusal(status, "No") : handler(request),
      { runs: 50, concurrency: 1 },
    );
    assert.deepEqual([records.map(({ verdict }) => verdict), requests.length], [["pass"], 13]);
    assert.match(stopped, new RegExp(`${status} No. (Check the API key|Add credit)`));
    assert.ok(summary.spent.cost_usd > records[0].cost_usd);
  });
}

Deno.test("a fault that outlasts the tries is an error, which is in no rate", async () => {
  let count = 0;
  const handler = mock();
  const { summary, stopped } = await against((request) => ++count <= 2 ? refusal(504, "Timeout") : handler(request), {
    runs: 2,
    concurrency: 1,
    max_attempts: 2,
  });
  const [{ errors, episodes, pass_rate }] = summary.arms;
  assert.deepEqual([errors, episodes, pass_rate, stopped], [1, 1, 1, undefined]);
  assert.match(summary.warnings[0], /1 episode ended in error.*504/);
});

Deno.test("a server that is not there stops the experiment", async () => {
  const gone = standIn(() => refusal(500, ""));
  await gone[Symbol.asyncDispose]();
  const { records, stopped } = await experiment([task], { backend: "llamacpp", base_url: gone.url, retry_delay: 0 });
  assert.deepEqual(records, []);
  assert.match(stopped, /Cannot reach http:\/\/127.0.0.1/);
});

Deno.test("a reply that is no answer is sent back twice, and then fails the episode", async () => {
  for (
    const chunks of [
      [delta({ content: '{"name":"read_file","arguments":{"path":"a"}}' }, "stop")],
      [delta({ content: "<｜｜DS" }), delta({ content: 'ML｜｜ invoke name="read">' }, "stop")],
      [delta({ content: "<tool_call>read_file" }, "stop")],
      [delta({ reasoning_content: "Hm." }, "stop")],
      [delta({ content: "All done, and the" }, "length")],
    ]
  ) {
    const { records: [record], requests } = await against(() => events(...chunks));
    assert.deepEqual([record.verdict, record.stop, requests.length], ["fail", "format_error", 3]);
  }
  let count = 0;
  const handler = mock();
  const { records } = await against((request) =>
    count++ % 2 ? handler(request) : events(delta({ content: "<tool_call>" }, "stop"))
  );
  assert.equal(records[0].verdict, "pass", "a model that takes the correction goes on");
});

Deno.test("missing usage makes tokens and cost unknown, and the spending limit still holds", async () => {
  const silent = () => edited((text) => text.replace(/,"usage":.*\}\n/, "}\n"));
  const { records: [record], summary } = await against(silent());
  assert.deepEqual([record.verdict, record.usage, record.cost_usd], ["pass", {
    prompt: null,
    cached: null,
    output: null,
  }, null]);
  assert.deepEqual([summary.arms[0].cache_hit_rate, summary.spent.cost_usd], [null, null]);
  assert.match((await against(silent(), { runs: 50, max_cost: 0.01 })).stopped, /--max-cost/);
});

Deno.test("a server that cuts the prompt in silence gives an error, not a result", async () => {
  for (const cap of [700, 2051]) {
    const capped = edited((text) =>
      text.replace(/"prompt_tokens":(\d+)/, (_, count) => `"prompt_tokens":${Math.min(cap, count)}`)
    );
    const { records: [record] } = await against(capped);
    assert.equal(record.verdict, "error");
    assert.match(record.detail, /so it cut the prompt/);
  }
});

Deno.test("a tool call that the server cannot parse is the model's failure, and is not tried again", async () => {
  await using server = standIn(() => refusal(500, "Failed to parse input at pos 22: <tool_call>"));
  const config = { backend: "llamacpp", base_url: server.url, strategies: ["full"], runs: 1, probes: false };
  const { records: [{ verdict, stop }] } = await experiment([taskOf(ruleTask())], config);
  assert.deepEqual([verdict, stop, server.requests.length], ["fail", "format_error", 1]);
});
