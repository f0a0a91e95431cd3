import assert from "node:assert/strict";
import { stringify } from "yaml";
import { participantsOf } from "../experiment/plan.ts";
import { configSchema } from "../experiment/settings.ts";
import { mockHandler } from "../models/mock/server.ts";
import { statOf } from "../sandbox/files.ts";
import { cli } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { standIn } from "../testing/stand_in.ts";
import { inFolder, ruleTask, taskOf } from "../testing/tasks.ts";
import { configOf } from "./config.ts";

const files = ruleTask({ readings: 2 });
files["task.yaml"] = files["task.yaml"].replace("checks:\n", "checks:\n  - { name: polite, judge: It is polite. }\n");
const { playbook } = taskOf(files);
const KEYS = { DEEPSEEK_API_KEY: "sk-deepseek", VLLM_API_KEY: "sk-vllm" };
const PRICES = {
  big: { input: 3, cached: 0.3, output: 15 },
  small: { input: 0.2, cached: 0.05, output: 1 },
  other: { input: 1, cached: 0.5, output: 2 },
};
const near = (a, b) => assert.ok(Math.abs(a - b) < 1e-9, `${a} is not ${b}`);
const sum = (calls) => calls.reduce((total, { dollars }) => total + dollars, 0);

/** The mock under any model name, with a bill for each call. The temperature tells the arms apart. */
function billingServer() {
  const handlers = {};
  const calls = [];
  const server = standIn(async (request) => {
    const body = await request.json();
    const mock = handlers[body.model] ??= mockHandler([playbook], { seed: 0, ruleLoss: 0 });
    const response = await mock(
      new Request(request.url, { method: "POST", body: JSON.stringify({ ...body, model: "mock" }) }),
    );
    const usage = JSON.parse(/"usage":(.*)\}\n/.exec(await response.clone().text())[1]);
    const { input, cached, output } = PRICES[body.model];
    const dollars = usage.prompt_cache_miss_tokens * input + usage.prompt_cache_hit_tokens * cached +
      usage.completion_tokens * output;
    const words = { summary: "Stop working", probe: "Which standing instructions", judge: "It is polite" };
    const role = Object.keys(words).find((role) => body.messages.at(-1).content.includes(words[role])) ?? "agent";
    calls.push({ model: body.model, temperature: body.temperature, role, dollars: dollars / 1e6 });
    return response;
  });
  return Object.assign(server, { calls });
}

function lab(one, two, more = {}) {
  const config = {
    tasks: "sample",
    runs: 2,
    context_budget: 2000,
    backend: "deepseek",
    base_url: one.url,
    model: "big",
    prices: PRICES.big,
    judge_model: { model: "small", prices: PRICES.small },
    arms: {
      big: { strategy: "compact", temperature: 0.1 },
      other: {
        strategy: "compact",
        temperature: 0.2,
        backend: "vllm",
        base_url: two.url,
        model: "other",
        prices: PRICES.other,
      },
      thrifty: { strategy: "compact", temperature: 0.3, summary_model: { model: "small", prices: PRICES.small } },
    },
    ...more,
  };
  const cwd = folder({ ...inFolder("sample", files), "c.yaml": stringify(config, { aliasDuplicateObjects: false }) });
  return { cwd, run: (args, env = KEYS) => cli(args, { cwd, env }) };
}

Deno.test("two models and a summary model: each call goes to its own server, with its own key and price", async () => {
  await using one = billingServer();
  await using two = billingServer();
  const { cwd, run } = lab(one, two);
  const { stdout, stderr } = await run(["experiment", "--config", "c.yaml", "--out", "o", "--json"]);
  const { arms, spent, comparisons, choice } = JSON.parse(stdout || assert.fail(stderr));
  const calls = [...one.calls, ...two.calls];
  for (const [index, temperature] of [0.1, 0.2, 0.3].entries()) {
    const own = calls.filter((call) => call.temperature === temperature && call.role !== "probe");
    near(arms[index].cost_usd, sum(own));
    for (const { model, cost_usd } of arms[index].by_model) {
      near(
        cost_usd,
        sum(own.filter((call) => model.endsWith(call.model))),
      );
    }
  }
  near(spent.cost_usd, sum(calls));
  const modelsOf = (test) => [...new Set(calls.filter(test).map(({ model }) => model))];
  assert.deepEqual(modelsOf(({ temperature, role }) => temperature === 0.3 && role === "summary"), ["small"]);
  assert.deepEqual(modelsOf(({ temperature, role }) => temperature === 0.3 && role !== "summary"), ["big"]);
  assert.deepEqual(calls.filter(({ role }) => role === "judge").map(({ model }) => model), Array(6).fill("small"));
  const keysAt = ({ requests }) => [...new Set(requests.map(({ headers }) => headers.get("authorization")))];
  assert.deepEqual([keysAt(one), keysAt(two)], [["Bearer sk-deepseek"], ["Bearer sk-vllm"]]);
  const [thriftyBreaks] = arms[2].cache_breaks;
  near(
    thriftyBreaks.summary_cost_usd * thriftyBreaks.breaks,
    arms[2].by_model.find(({ model }) => /small/.test(model)).cost_usd,
  );
  assert.deepEqual([comparisons.at(-1).unit, choice.unit], ["usd", "usd"]);
  assert.equal(JSON.parse(Deno.readTextFileSync(`${cwd}/o/experiment.json`)).version, 2);

  const free = await run(["report", "o", "--model", "small", "--prices", "input=0,cached=0,output=0", "--json"]);
  near(JSON.parse(free.stdout).spent.cost_usd, sum(calls.filter(({ model }) => model !== "small")));
  assert.match((await run(["report", "o", "--prices", "input=0,cached=0,output=0"])).stderr, /Say which model/);
  assert.equal((await run(["replay", "o"])).code, 0);
});

Deno.test("with several models, a limit stops a shard, it resumes, and the merged total is the bill", async () => {
  await using one = billingServer();
  await using two = billingServer();
  const { run } = lab(one, two);
  const shard = (index, ...flags) =>
    run(["experiment", "--config", "c.yaml", "--shard", `${index}/2`, "--out", `s${index}`, ...flags]);
  const stopped = await shard(1, "--max-cost", "0.05");
  const billed = sum([...one.calls, ...two.calls]);
  assert.ok(
    stopped.code === 1 && billed >= 0.05 && billed - Math.max(...one.calls.map(({ dollars }) => dollars)) < 0.05,
    stopped.stderr,
  );
  const [resumed, second] = await Promise.all([run(["experiment", "--resume", "s1", "--max-cost", "5"]), shard(2)]);
  assert.deepEqual([resumed.code, second.code], [0, 0], resumed.stderr);
  const { spent, finished } = JSON.parse((await run(["report", "s1", "s2", "--json"])).stdout);
  near(spent.cost_usd, sum([...one.calls, ...two.calls]));
  assert.equal(finished, 6);
});

Deno.test("a missing key, a missing price and a mock beside a real model are refused before any call", async () => {
  await using one = billingServer();
  const arms = (second) => ({ arms: { big: { strategy: "full" }, second } });
  const cases = [
    [arms({ backend: "openai", base_url: one.url }), [], /openai backend needs a key, and OPENAI_API_KEY is not set/],
    [arms({ model: "small" }), ["--max-cost", "1"], /--max-cost needs a price, and "small" has none/],
    [arms({ backend: "mock" }), [], /mock is simulated, so it cannot be in one experiment with deepseek/],
    [
      arms({ backend: "vllm", model: "m", base_url: "https://llm.example.invalid" }),
      [],
      /VLLM_API_KEY would be sent to llm/,
    ],
  ];
  await Promise.all(cases.map(async ([config, flags, message]) => {
    const { cwd, run } = lab(one, one, config);
    const { code, stderr } = await run(["experiment", "--config", "c.yaml", "--out", "o", ...flags]);
    assert.match(stderr, message);
    assert.deepEqual([code, statOf(`${cwd}/o`)], [2, undefined]);
  }));
  assert.deepEqual(one.requests, []);
});

Deno.test("a dry run of --model a,b needs no key, and prices each arm by its own model", async () => {
  const flags = [
    "--backend",
    "deepseek",
    "--model",
    "deepseek-flash,deepseek-v4-pro",
    "--strategies",
    "full",
    "--tasks",
    "sample",
  ];
  const { stdout } = await cli(["experiment", ...flags, "--dry-run", "--json"], {
    cwd: folder(inFolder("sample", files)),
  });
  const { arms: [flash, pro], cost_usd } = JSON.parse(stdout);
  const at = ({ prompt, cached, output }, rates) =>
    ((prompt - cached) * rates[0] + cached * rates[1] + output * rates[2]) / 1e6;
  assert.deepEqual([flash.name, pro.name], ["full@deepseek-flash", "full@deepseek-v4-pro"]);
  // The first arm's model judges the second arm too, so that one costs a little less than all its tokens at its own rates.
  near(flash.cost_usd, at(flash.usage, [0.3, 0.006, 1.2]));
  const share = pro.cost_usd / at(pro.usage, [1.32, 0.044, 3.96]);
  assert.ok(share > 0.9 && share < 1, String(share));
  near(cost_usd, flash.cost_usd + pro.cost_usd);
});

Deno.test("a second model belongs to a backend, and an address to only one", () => {
  const summaryOf = (config) => {
    const { arms, models } = participantsOf(configSchema.parse(config), { tasks: [] });
    return arms[0].summary_model && models[arms[0].summary_model.model];
  };
  const top = { backend: "deepseek", base_url: "http://127.0.0.1:9", prices: PRICES.big };
  const away = { strategy: "compact", backend: "anthropic" };
  const atHome = summaryOf({ ...top, arms: { b: { ...away, summary_model: { backend: "deepseek" } } } });
  assert.deepEqual([atHome.base_url, atHome.prices.input], [top.base_url, 3]);
  assert.equal(summaryOf({ ...top, arms: { b: { ...away, summary_model: "claude-x" } } }).backend, "anthropic");
  assert.equal(summaryOf({ ...top, summary_model: "small", arms: { b: away } }).backend, "deepseek");

  const stored = configSchema.parse({ backend: "deepseek", summary_model: "small" });
  assert.equal(configOf({ backend: "anthropic" }, stored).summary_model, undefined);
  assert.throws(() => configOf({ summary_model: "a,b" }), /must be one model/);
  const arms = { a: { backend: "deepseek" }, b: away };
  assert.throws(() => summaryOf({ base_url: top.base_url, arms }), /deepseek and anthropic, and .* only one/);
});

Deno.test("a fork's new strategies use the models of the episode that is forked", async () => {
  await using one = billingServer();
  await using two = billingServer();
  const { cwd, run } = lab(one, two, { runs: 1 });
  await run(["experiment", "--config", "c.yaml", "--strategies", "other", "--out", "o"]);
  const { code } = await run("fork o --episode sample.other.1 --step 1 --strategies pinned --out f".split(" "));
  const { arms } = JSON.parse(Deno.readTextFileSync(`${cwd}/f/experiment.json`));
  assert.deepEqual([code, arms[0].strategy, arms[0].model], [0, "pinned", "vllm/other"]);
});
