import assert from "node:assert/strict";
import { ruleTask, taskOf } from "../testing/tasks.ts";
import { ModelTable } from "./model_table.ts";
import { participantsOf } from "./plan.ts";
import { configSchema } from "./settings.ts";

const prices = { input: 1, cached: 1, output: 1, as_of: "mine" };
const judged = taskOf({ "task.yaml": "prompt: Hi\nchecks: [{ name: c, judge: It is polite. }]" });

function setUp(config, variables = {}) {
  const table = new ModelTable((name) => variables[name]);
  return participantsOf(configSchema.parse(config), { tasks: [judged], table });
}

Deno.test("an arm inherits what it leaves out, but no price of another model and no address of another backend", () => {
  const { arms, models } = setUp({
    backend: "vllm",
    model: "a",
    base_url: "http://127.0.0.1:1",
    api: "responses",
    prices,
    arms: {
      baseline: {},
      b: { model: "b" },
      moved: { base_url: "http://127.0.0.1:2" },
      away: { backend: "sglang", model: "a" },
    },
  });
  assert.deepEqual(arms.map(({ model, api }) => [model, models[model].base_url, models[model].prices?.input, api]), [
    ["vllm/a", "http://127.0.0.1:1", 1, "responses"],
    ["vllm/b", "http://127.0.0.1:1", undefined, "responses"],
    ["vllm/a (2)", "http://127.0.0.1:2", 1, "responses"],
    ["sglang/a", "http://127.0.0.1:30000/v1", undefined, undefined],
  ]);
});

Deno.test("a backend from the environment keeps its model from an arm on another backend", () => {
  const { arms } = setUp({ model: "a", arms: { baseline: {}, b: { backend: "openai" } } }, {
    HARNESSLAB_BACKEND: "vllm",
  });
  assert.deepEqual(arms.map(({ model }) => model), ["vllm/a", "openai/gpt-6-luna"]);
});

Deno.test("lists of models and budgets make an arm for each, but for an arm that has its own", () => {
  const { arms } = setUp({
    backend: "vllm",
    model: "a, b",
    context_budget: [3000, 4000],
    arms: { full: null, compact: null, fixed: { strategy: "compact", model: "c", context_budget: 5000 } },
  });
  assert.deepEqual(arms.map(({ name, model, context_budget }) => `${name} ${model} ${context_budget}`), [
    "full@a vllm/a null",
    "full@b vllm/b null",
    "compact@a@3000 vllm/a 3000",
    "compact@a@4000 vllm/a 4000",
    "compact@b@3000 vllm/b 3000",
    "compact@b@4000 vllm/b 4000",
    "fixed vllm/c 5000",
  ]);
});

Deno.test("a summary model has the arm's options only on the arm's backend, and one at the top stays on that backend", () => {
  const compact = { strategy: "compact", temperature: 0.5 };
  const { arms, judge_model, models } = setUp({
    backend: "deepseek",
    summary_model: "deepseek-flash",
    judge_model: "deepseek-v4-pro",
    arms: {
      luna: { ...compact, backend: "openai" },
      pro: { ...compact, model: "deepseek-v4-pro" },
      own: { ...compact, backend: "openai", summary_model: "gpt-6.1-terra" },
      full: null,
    },
  });
  assert.deepEqual(arms.map(({ summary_model: setup }) => setup && [setup.model, setup.temperature]), [
    ["deepseek/deepseek-flash", undefined],
    ["deepseek/deepseek-flash", 0.5],
    ["openai/gpt-6.1-terra", 0.5],
    undefined,
  ]);
  assert.deepEqual([judge_model.model, judge_model.temperature], ["deepseek/deepseek-v4-pro", undefined]);
  assert.deepEqual(Object.values(models).map(({ prices }) => prices?.input), [undefined, 0.3, 1.32, 1]);
});

Deno.test("a judge that no check needs is not among the models, so it needs no key and no host", () => {
  const config = configSchema.parse({ backend: "deepseek", judge_model: { backend: "openai" } });
  assert.deepEqual(Object.keys(participantsOf(config, { tasks: [taskOf(ruleTask())] }).models), [
    "deepseek/deepseek-flash",
  ]);
});

Deno.test("a strategy at the top of a config is that of every arm that names none, and alone it is the one arm", () => {
  const strategiesOf = (config) => setUp(config).arms.map(({ name, strategy }) => `${name} ${strategy}`);
  const arms = { baseline: null, short: { keep_steps: 1 }, own: { strategy: "pinned" }, full: null, pi: null };
  assert.deepEqual(strategiesOf({ strategy: "compact", arms }), [
    "baseline compact",
    "short compact",
    "own pinned",
    "full full",
    "pi external",
  ]);
  assert.deepEqual(strategiesOf({ strategy: "Compact" }), ["compact compact"]);
  assert.throws(() => strategiesOf({ strategy: "compcat", strategies: ["full"] }), /compcat/);
});
