/** What a reply's form means for its episode. */
import assert from "node:assert/strict";
import { mockHandler } from "../models/mock/server.ts";
import { APIS } from "../models/protocols/protocol.ts";
import { cli } from "../testing/cli.ts";
import { experiment } from "../testing/experiments.ts";
import { folder } from "../testing/folders.ts";
import { SPEAKING } from "../testing/requests.ts";
import { delta, events, standIn } from "../testing/stand_in.ts";
import { ruleTask, taskOf } from "../testing/tasks.ts";

const usage = { prompt_tokens: 900, completion_tokens: 5 };
const saying = (content, finish = "stop") => events(delta({ content }, finish), { choices: [], usage });

async function run(task, respond, config) {
  await using server = standIn(respond);
  const base = { backend: "custom", model: "mock", base_url: server.url, runs: 1, strategies: ["full"] };
  const results = await experiment([task], { ...base, ...config });
  return { ...results, record: results.records[0], requests: server.requests };
}

for (const api of APIS) {
  Deno.test(`${api}: a refusal is a fail that is paid for, is not asked again, and replays`, async () => {
    const task = taskOf(ruleTask());
    const { record, requests } = await run(task, SPEAKING[api](() => saying("No.", "content_filter")), {
      api,
      probes: false,
    });
    assert.deepEqual([record.verdict, record.stop, record.usage.prompt, requests.length], ["fail", "refusal", 900, 1]);
    const cwd = folder();
    await using server = standIn(SPEAKING[api](() => saying("", "content_filter")));
    const backend = ["--backend", "custom", "--model", "m", "--base-url", server.url, "--api", api];
    const { stdout } = await cli(["experiment", ...backend, "--tasks", "tiny", "--runs", "1", "--out", "o"], { cwd });
    assert.match(stdout, /full 2 × refusal/);
    assert.equal((await cli(["replay", "o"], { cwd })).code, 0);
  });
}

Deno.test("reasoning in tags is no answer, and no verdict of a judge", async () => {
  const verdictOf = async (check, respond) => {
    const task = taskOf({ "task.yaml": `prompt: What is 6 times 7?\nchecks: [${check}]` });
    return (await run(task, respond)).record.verdict;
  };
  const keyword = '{ name: a, answer: ["42"] }';
  assert.equal(await verdictOf(keyword, () => saying("<think>Could be 42. No.</think> It is 36.")), "fail");
  assert.equal(await verdictOf(keyword, () => saying("Could be 42. No.</think> It is 36.")), "fail");
  assert.equal(await verdictOf(keyword, () => saying("<think>36?</think> It is 42.")), "pass");
  const judging = (first, last) => async (request) =>
    saying(
      (await request.text()).includes("JSON only")
        ? `<think>{"verdict": "${first}"}</think>${last === undefined ? "" : `{"verdict": "${last}"}`}`
        : "42",
    );
  assert.equal(await verdictOf("{ name: a, judge: It says 42. }", judging("fail", "pass")), "pass");
  assert.equal(await verdictOf("{ name: a, judge: It says 42. }", judging("pass")), "fail");
});

Deno.test("reasoning in tags is no summary, and no recall of a rule", async () => {
  const task = taskOf(ruleTask());
  const mock = mockHandler([task.playbook], { seed: 0, ruleLoss: 0 });
  // The mock answers a summary request and a probe with text, which here becomes only thinking.
  const thinksAside = async (request) => {
    const body = await request.json();
    const answer = await mock(
      new Request(request.url, {
        method: "POST",
        body: JSON.stringify({ ...body, stream: false, stream_options: undefined }),
      }),
    );
    const { choices: [{ message }], usage } = await answer.json();
    const last = body.messages.at(-1);
    const isAside = last.role === "user" && !task.turns.some((turn) => last.content.includes(turn));
    const content = isAside ? `<think>${message.content}</think>` : message.content;
    return events(delta({ ...message, content }, "stop"), { choices: [], usage });
  };
  const { record } = await run(task, thinksAside, { strategies: ["compact"], context_budget: [2000] });
  assert.deepEqual([record.compactions, record.notices.compaction_failed > 0], [0, true]);
  assert.ok(record.constraints.length > 0 && record.constraints.every(({ recalled }) => recalled !== true));
});
