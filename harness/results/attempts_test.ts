import assert from "node:assert/strict";
import { join } from "node:path";
import { mockHandler } from "../models/mock/server.ts";
import { withRunContext } from "../runners/run_context.ts";
import { summarise } from "../statistics/summary.ts";
import { experiment, never, testKeys } from "../testing/experiments.ts";
import { folder } from "../testing/folders.ts";
import { delta, events, refusal, standIn } from "../testing/stand_in.ts";
import { ruleTask, taskOf } from "../testing/tasks.ts";
import { merge } from "./merge.ts";
import { latest, readResults } from "./read.ts";
import { runPlan } from "./resume.ts";
import { ResultFolder } from "./store.ts";

const task = taskOf(ruleTask());
const outage = () => refusal(503, "Down");

/** The mock behind a server that adds up what it bills. `fault` may answer in its place. */
function provider() {
  const handler = mockHandler([task.playbook], { seed: 0, ruleLoss: 0 });
  const state = { billed: 0, answered: [], fault: (_text) => undefined, edit: (text) => text };
  const server = standIn(async (request) => {
    const sent = await request.clone().text();
    const fault = state.fault(sent);
    if (fault) return fault;
    const response = await handler(request);
    const text = state.edit(await response.text());
    state.billed += Number(/"prompt_tokens":(\d+)/.exec(text)?.[1] ?? 0);
    state.answered.push(sent);
    return new Response(text, response);
  });
  return Object.assign(state, server);
}

function begin(server, config = {}) {
  const base = { backend: "deepseek", base_url: server.url, strategies: ["full"], runs: 1, concurrency: 1 };
  return experiment([task], { ...base, probes: false, retry_delay: 0, max_attempts: 3, ...config });
}

async function resume({ out, plan }, { settings = {}, tasks = [task] } = {}) {
  const store = await ResultFolder.open(out);
  const changed = { ...plan, settings: { ...plan.settings, ...settings } };
  const stopped = await withRunContext(
    { root: join(folder(), "workspaces"), signal: never },
    (context) => runPlan(changed, { tasks, store, context, keys: testKeys(plan) }),
  );
  store.close();
  const results = readResults(out);
  return { ...results, stopped: stopped?.reason, spent: summarise(results).spent.usage, last: latest(results)[0] };
}

Deno.test("after each outage an episode goes on from its last finished call, and every call counts once", async () => {
  await using server = provider();
  const downFrom = (count) => server.fault = () => server.answered.length >= count && outage();
  downFrom(4);
  const first = await begin(server);
  for (const count of [4, 8]) {
    downFrom(count);
    const { last, spent } = await resume(first);
    assert.deepEqual([last.verdict, last.steps, spent.prompt], ["error", count, server.billed]);
  }
  downFrom(Infinity);
  const results = await resume(first);
  const { last, spent } = results;
  assert.deepEqual([last.verdict, last.steps, server.answered.length], ["pass", 11, 11]);
  assert.deepEqual([spent.prompt, last.usage.prompt, last.notices.retry], [server.billed, server.billed, 6]);
  const other = { ...results, plan: { ...results.plan, salt: "other" } };
  assert.equal(summarise(merge([results, other])).spent.usage.prompt, 2 * server.billed);
});

Deno.test("tries that broke off before an error count once, in the total and against a limit", async () => {
  await using server = provider();
  server.fault = () => server.answered.length >= 4 && events(delta({ content: "Half a rep" }));
  const first = await begin(server);
  const [{ failed_usage: failed }] = first.records;
  const { prompt, output } = first.summary.spent.usage;
  assert.ok(failed.prompt > 0);
  server.fault = () => undefined;

  await resume(first, { settings: { max_tokens: prompt + output } });
  assert.equal(server.answered.length, 4);
  for (const count of [5, 6]) {
    const { spent } = await resume(first, { settings: { max_tokens: 1 } });
    assert.equal(spent.prompt, server.billed + failed.prompt);
    await resume(first, { settings: { max_tokens: spent.prompt + spent.output + 1 } });
    assert.equal(server.answered.length, count);
  }
  const { last, spent } = await resume(first);
  assert.deepEqual([last.verdict, last.failed_usage, spent.prompt], ["pass", failed, server.billed + failed.prompt]);
});

Deno.test("a limit that rests on estimates counts the calls of a continued error once", async () => {
  const answeredUnder = async (outageAt) => {
    await using server = provider();
    server.edit = (text) => text.replace(/,"usage":.*\}\n/, "}\n");
    server.fault = () => server.answered.length >= outageAt && outage();
    const first = await begin(server, { max_tokens: 30_000 });
    await resume(first);
    server.fault = () => undefined;
    assert.match((await resume(first)).stopped, /--max-tokens/);
    return server.answered.length;
  };
  assert.equal(await answeredUnder(5), await answeredUnder(Infinity));
});

Deno.test("an episode whose prompt the server cut starts afresh, with a new nonce", async () => {
  await using server = provider();
  server.edit = (text) => text.replace(/"prompt_tokens":\d+/, '"prompt_tokens":700');
  const first = await begin(server);
  assert.match(first.records[0].detail, /cut the prompt/);
  const before = server.answered.length;
  server.edit = (text) => text;
  const { last, spent } = await resume(first);
  assert.deepEqual([last.verdict, last.continues, server.answered.length - before], ["pass", undefined, 11]);
  assert.notEqual(server.answered[before], server.answered[0]);
  assert.equal(spent.prompt, server.billed);
});

Deno.test("a rejected request is sent once more, and if it is rejected again the episode starts afresh", async () => {
  for (const staysRejected of [false, true]) {
    await using server = provider();
    const rejected = new Set();
    const invalid = () => refusal(400, "Invalid thinking block");
    server.fault = (text) => JSON.parse(text).messages.length === 6 && rejected.add(text) && invalid();
    const first = await begin(server, { thinking: true });
    const before = server.answered.length;
    server.fault = (text) => staysRejected && rejected.has(text) && invalid();
    const { last, spent, stopped } = await resume(first);
    assert.deepEqual([stopped, last.verdict, spent.prompt], [undefined, "pass", server.billed]);
    assert.deepEqual([before, server.answered.length], [2, staysRejected ? 13 : 11]);
  }
});

Deno.test("a machine that fails before the episode has caught up loses no recorded call", async () => {
  await using server = provider();
  server.fault = () => server.answered.length >= 8 && outage();
  const first = await begin(server);
  server.fault = () => undefined;
  await using down = standIn(outage);
  const servers = [{ name: "down", url: down.url, transport: "http", headers: {}, seconds: 60 }];
  for (let round = 0; round < 2; round++) {
    const { last, spent } = await resume(first, { tasks: [{ ...task, servers }] });
    assert.deepEqual([last.stop, spent.prompt], ["machine_error", server.billed]);
  }
  const { last, spent } = await resume(first);
  assert.deepEqual([last.verdict, server.answered.length, spent.prompt], ["pass", 11, server.billed]);
});

Deno.test("an error whose trace is gone, damaged or short starts afresh, and its cost stays", async () => {
  const firstLines = (path) => Deno.readTextFileSync(path).split("\n").slice(0, 6).join("\n");
  for (
    const damage of [
      (path) => Deno.removeSync(path),
      (path) => Deno.writeTextFileSync(path, "oops\n"),
      (path) => Deno.writeTextFileSync(path, firstLines(path)),
    ]
  ) {
    await using server = provider();
    server.fault = () => server.answered.length >= 4 && outage();
    const first = await begin(server);
    server.fault = () => undefined;
    damage(join(first.out, first.records[0].trace));
    const { last, spent } = await resume(first);
    assert.deepEqual([last.verdict, server.answered.length, spent.prompt], ["pass", 15, server.billed]);
  }
});
