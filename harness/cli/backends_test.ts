import assert from "node:assert/strict";
import { mockHandler } from "../models/mock/server.ts";
import { asAnthropic } from "../testing/anthropic.ts";
import { cli, cliWithFixedScope } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { asOpenAi } from "../testing/openai.ts";
import { delta, events, refusal, standIn } from "../testing/stand_in.ts";
import { inFolder, ruleTask, taskOf } from "../testing/tasks.ts";

const sample = inFolder("sample", ruleTask());

Deno.test("on a server that caches by common prefix, each arm's hit rate is as predicted, and no run warms another", async () => {
  const seen = [];
  await using server = standIn(async (request) => {
    const { messages: [system, ...rest], tools } = await request.json();
    const text = [system.content, JSON.stringify(tools), ...rest.map(({ content }) => content)].join("\n").match(
      /\w+|[^\w ]{1,3}/g,
    );
    const cached = Math.max(
      0,
      ...seen.map((old) => text.findIndex((token, index) => token !== old[index])),
    );
    seen.push(text);
    const usage = {
      prompt_tokens: text.length,
      completion_tokens: 1,
      prompt_tokens_details: { cached_tokens: cached },
    };
    return events(delta({ content: "I" }, "length"), { choices: [], usage });
  });
  const flags = [
    "--backend",
    "llamacpp",
    "--base-url",
    server.url,
    "--runs",
    "2",
    "--steps",
    "7",
    "--json",
    "--prices",
    "input=1,cached=0.1,output=0",
  ];
  const { stdout, stderr } = await cli(["cache", ...flags], { cwd: folder() });
  const arms = Object.fromEntries(JSON.parse(stdout || assert.fail(stderr)).arms.map((arm) => [arm.name, arm]));
  assert.equal(
    Object.keys(arms).join(),
    "stable,clock_top,clock_end,shuffled_tools,clear_every_step,clear_batched,summarise",
  );
  for (const { name, hit_rate, predicted_hit_rate, calls, cost_usd, usage } of Object.values(arms)) {
    assert.ok(Math.abs(hit_rate - predicted_hit_rate) < 0.05, `${name}: ${hit_rate}, ${predicted_hit_rate}`);
    assert.ok(calls[0].hit_rate < 0.01 && Math.abs(cost_usd * 1e6 - (usage.prompt - usage.cached * 0.9)) < 1e-3);
  }
  const ranking = ["stable", "clock_end", "clear_batched", "clear_every_step", "shuffled_tools", "clock_top"];
  assert.deepEqual(ranking.toSorted((a, b) => arms[b].hit_rate - arms[a].hit_rate), ranking);
  assert.ok(server.requests.every(({ body }) => body.max_tokens <= 4));
});

Deno.test("doctor passes a sound backend, and names the flags that a server lacks", async () => {
  assert.equal((await cli(["doctor"], { cwd: folder() })).code, 0);
  const usage = { prompt_tokens: 2051, completion_tokens: 9, prompt_tokens_details: null };
  await using server = standIn(() =>
    events(delta({ content: '<tool_call>{"name":"read_file"}' }, "stop"), { choices: [], usage })
  );
  const { code, stdout } = await cli(["doctor", "--backend", "vllm", "--model", "m", "--base-url", server.url], {
    cwd: folder(),
  });
  assert.match(
    stdout,
    /reachable +ok[^]*came back as text[^]*--enable-auto-tool-choice[^]*--enable-prompt-tokens-details[^]*--max-model-len/,
  );
  assert.deepEqual([code, server.requests.length], [1, 5]);
});

Deno.test("a host outside the scope is refused with a step that allows it, and with no price the report counts uncached tokens", async () => {
  await using server = standIn(mockHandler([taskOf(ruleTask()).playbook], { seed: 0, ruleLoss: 0 }), "127.0.0.2");
  const args = [
    "experiment",
    "--backend",
    "custom",
    "--model",
    "mock",
    "--base-url",
    server.url,
    "--tasks",
    "sample",
    "--runs",
    "1",
  ];
  const refused = await cliWithFixedScope(args, { cwd: folder(sample) });
  assert.deepEqual([refused.code, server.requests.length], [2, 0]);
  const step = /HARNESSLAB_ALLOW='(.*)' before "deno task"/.exec(refused.stderr)[1];
  const allowed = await cliWithFixedScope(args, {
    cwd: folder(sample),
    env: { HARNESSLAB_ALLOW: step, OPENAI_API_KEY: "sk-other", OPENAI_ORG_ID: "org" },
  });
  assert.equal(allowed.code, 0, allowed.stderr);
  assert.match(allowed.stdout, /uncached +latency[^]*fewest uncached input tokens/);
  assert.ok(server.requests.every(({ headers }) => !/sk-other|org/.test([...headers.values()].join())));
});

Deno.test("report rebuilds the same figures, and reprices them without changing the stored report", async () => {
  const cwd = folder(sample);
  const json = async (...args) => JSON.parse((await cli([...args, "--json"], { cwd })).stdout);
  const original = await json("experiment", "--tasks", "sample", "--context-budget", "2000", "--out", "o");
  Deno.removeSync(`${cwd}/o/summary.json`);
  assert.deepEqual(await json("report", "o"), original);
  const { usage, cost_usd } = original.arms[1];
  const near = (a, b) => assert.ok(Math.abs(a - b) < 1e-9, `${a} is not ${b}`);
  near((await json("report", "o", "--prices", "input=0.15,cached=0.003,output=0.6")).arms[1].cost_usd, cost_usd / 2);
  near((await json("report", "o", "--no-cache")).arms[1].cost_usd, (usage.prompt * 0.3 + usage.output * 1.2) / 1e6);
  assert.deepEqual(JSON.parse(Deno.readTextFileSync(`${cwd}/o/summary.json`)), original);
});

Deno.test("anthropic works within the real permissions, and is sent no other variable of its SDK's", async () => {
  await using server = standIn(asAnthropic(mockHandler([taskOf(ruleTask()).playbook], { seed: 0, ruleLoss: 0 })));
  const env = {
    ANTHROPIC_API_KEY: "sk-test-key",
    ANTHROPIC_AUTH_TOKEN: "planted",
    ANTHROPIC_CUSTOM_HEADERS: "x-extra: planted",
  };
  const args = [
    "experiment",
    "--backend",
    "anthropic",
    "--base-url",
    `${server.url}/v1`,
    "--tasks",
    "sample",
    "--runs",
    "1",
  ];
  const { stdout, stderr } = await cli(args, { cwd: folder(sample), env });
  assert.match(stdout, /\nfull +1\/1 /, stderr);
  assert.ok(server.requests.every(({ headers }) => ![...headers.values()].join().includes("planted")));
});

Deno.test("doctor edits the history on every protocol, and finds a server that cannot go on after that", async () => {
  const usage = { prompt_tokens: 6000, completion_tokens: 9, prompt_tokens_details: { cached_tokens: 10 } };
  let tokens = 6000;
  const tool_calls = [{ index: 0, id: "c", function: { name: "read_file", arguments: "{}" } }];
  const calling = () =>
    events(delta({ tool_calls }, "tool_calls"), { choices: [], usage: { ...usage, prompt_tokens: tokens += 500 } });
  const faultsOf = async (respond, ...flags) => {
    await using server = standIn(respond);
    const env = { OPENAI_API_KEY: "sk-test", ANTHROPIC_API_KEY: "sk-test" };
    const { stdout } = await cli(["doctor", ...flags, "--base-url", server.url, "--json"], { cwd: folder(), env });
    assert.equal(server.requests.length, 5);
    return JSON.parse(stdout).checks.filter(({ ok }) => !ok).map(({ check }) => check);
  };
  assert.deepEqual(await faultsOf(asAnthropic(calling, { thinks: true }), "--backend", "anthropic"), []);
  assert.deepEqual(
    await faultsOf(asOpenAi(calling, { thinks: true }), "--backend", "openai", "--model", "gpt-6.2-sol"),
    [],
  );
  const strict = async (request) =>
    (await request.text()).includes("Summary:") ? refusal(400, "Roles must alternate") : calling();
  assert.deepEqual(await faultsOf(strict, "--backend", "openai"), ["goes on after a compaction"]);
});

Deno.test("reports name the model that llama-server served, and the cache experiment reads the user's text", async () => {
  const served = { model: "/models/Small 3B.gguf", system_fingerprint: "b9222-abc" };
  await using server = standIn(() => events({ ...delta({ content: "Done." }, "stop"), ...served }));
  const backend = ["--backend", "llamacpp", "--base-url", server.url, "--runs", "1"];
  const options = { cwd: folder({ "notes.txt": `\uFEFF${"mine\r\n".repeat(500)}` }) };
  assert.match(
    (await cli(["experiment", ...backend, "--tasks", "tiny"], options)).stdout,
    /harnesslab: Small 3B.gguf on llamacpp/,
  );
  const cache = (steps) => cli(["cache", ...backend, "--text", "notes.txt", "--steps", steps], options);
  assert.match((await cache("2")).stdout, /Prefix cache: Small 3B.gguf on llamacpp/);
  assert.equal(server.requests.at(-1).body.messages.at(-1).content, `Note 2:\n${"mine\n".repeat(240)}`);
  assert.match((await cache("3")).stderr, /has 2500 characters, and 3 steps read 3600/);
});
