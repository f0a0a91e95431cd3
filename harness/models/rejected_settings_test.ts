import assert from "node:assert/strict";
import { cli } from "../testing/cli.ts";
import { experiment } from "../testing/experiments.ts";
import { folder } from "../testing/folders.ts";
import { asOpenAi } from "../testing/openai.ts";
import { delta, events, refusal, standIn } from "../testing/stand_in.ts";
import { inFolder, ruleTask, taskOf } from "../testing/tasks.ts";
import { mockHandler } from "./mock/server.ts";

const task = taskOf(ruleTask());
const mock = () => mockHandler([task.playbook], { seed: 0, ruleLoss: 0 });

async function run(respond, config) {
  await using server = standIn(respond);
  const results = await experiment([task], { backend: "deepseek", base_url: server.url, concurrency: 1, ...config });
  return { ...results, requests: server.requests.length };
}

Deno.test("a setting that the server rejects stops the experiment at its first request, by name", async () => {
  const sol = { backend: "openai", model: "gpt-6.2-sol" };
  const tooLarge = "'max_tokens' is too large: 30000. This model's maximum context length is 8192 tokens and " +
    "your request has 900 input tokens";
  const noRoom = "input length plus max_tokens is over the context window";
  for (
    const [respond, config, named] of [
      [
        asOpenAi(mock()),
        { ...sol, temperature: 0, max_output: 99 },
        /setting temperature: 0\. It said: 400 Unsupported/,
      ],
      [asOpenAi(mock()), { ...sol, thinking: false }, /setting thinking: false\./],
      [
        asOpenAi(mock()),
        { ...sol, api: "chat", reasoning_effort: "low" },
        /setting reasoning_effort: low, api: chat\./,
      ],
      [mock(), { max_output: 500_000 }, /setting max_output: 500000\./],
      [mock(), { extra_body: { tool_choice: "required" } }, /setting extra_body.tool_choice\./],
      [() => refusal(400, tooLarge), { max_output: 30_000 }, /setting max_output: 30000\./],
      [() => refusal(400, noRoom), { max_output: 30_000 }, /setting max_output: 30000\./],
      [() => refusal(400, tooLarge), { api: "anthropic" }, /leaves no room for the prompt.*Set a lower max_output/],
    ]
  ) {
    const { stopped, requests, records } = await run(respond, config);
    assert.match(stopped, named);
    assert.deepEqual([requests, records], [1, []]);
  }
});

Deno.test("when the server names nothing, three rejections stop it, and one among good requests does not", async () => {
  const silent = await run(() => refusal(400, "Bad request"), { temperature: 1 });
  assert.match(silent.stopped, /rejected 3 requests, and took none.*Check the settings temperature: 1/);
  assert.equal(silent.requests, 3);
  let count = 0;
  const handler = mock();
  const once = await run((request) => count++ === 2 ? refusal(400, "Odd temperature") : handler(request), {
    temperature: 1,
    runs: 1,
  });
  assert.deepEqual([once.stopped, once.records.map(({ verdict }) => verdict)], [undefined, ["error", "pass", "pass"]]);
});

Deno.test("a server that rejects all tools stops the experiment, although a ReAct arm works", async () => {
  const handler = mock();
  const noTools = async (request) =>
    (await request.clone().json()).tools ? refusal(400, "No tool parser") : handler(request);
  assert.match((await run(noTools, { strategies: ["react", "native"], runs: 5 })).stopped, /rejected 3 requests/);
});

Deno.test("one arm's rejected setting is found while other arms work, and resuming is not offered", async () => {
  await using server = standIn(mock());
  const config = "tasks: sample\narms: { baseline: {}, wide: { strategy: full, max_output: 500000 } }";
  const { code, stderr } = await cli([
    "experiment",
    "--config",
    "c.yaml",
    "--backend",
    "deepseek",
    "--base-url",
    server.url,
  ], {
    cwd: folder({ ...inFolder("sample", ruleTask()), "c.yaml": config }),
    env: { DEEPSEEK_API_KEY: "sk-test" },
  });
  assert.equal(code, 1);
  assert.match(stderr, /stopped early: the server rejects the setting max_output: 500000/);
  assert.doesNotMatch(stderr, /--resume/);
});

Deno.test("the cache experiment finds an output limit that a reasoning model takes, and starts cold again", async () => {
  const usage = { prompt_tokens: 5000, completion_tokens: 1, prompt_tokens_details: { cached_tokens: 0 } };
  const reply = () => events(delta({}, "length"), { choices: [], usage });
  const needsRoom = async (request) =>
    (await request.json()).max_completion_tokens < 100
      ? refusal(400, "Could not finish the message because max_tokens or model output limit was reached.")
      : reply();
  const requestsOf = async (respond, model) => {
    await using server = standIn(respond);
    const flags = ["--backend", "openai", "--model", model, "--base-url", server.url, "--steps", "2", "--runs", "1"];
    const { code, stderr } = await cli(["cache", ...flags], { cwd: folder(), env: { OPENAI_API_KEY: "sk-test" } });
    assert.equal(code, 0, stderr);
    return server.requests.map(({ body }) => body);
  };
  assert.ok((await requestsOf(asOpenAi(reply), "gpt-6.2-sol")).every((body) => body.max_output_tokens === 16));
  const sent = Object.groupBy(await requestsOf(needsRoom, "o3"), (body) => body.max_completion_tokens < 100);
  const rejected = new Set(sent.true.map((body) => body.prompt_cache_key));
  assert.equal(sent.false.filter((body) => !rejected.has(body.prompt_cache_key)).length, 14);
});
