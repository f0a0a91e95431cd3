import assert from "node:assert/strict";
import { mockHandler } from "../models/mock/server.ts";
import { latest, readResults } from "../results/read.ts";
import { cli } from "../testing/cli.ts";
import { experiment } from "../testing/experiments.ts";
import { doneTask, parsedConfig } from "../testing/external_agents.ts";
import { folder } from "../testing/folders.ts";
import { delta, events, standIn } from "../testing/stand_in.ts";
import { inFolder, taskOf } from "../testing/tasks.ts";

const RULES = ["Be brief.", "Write a test.", "Ask first.", "Sign commits.", "Use tabs."];
const VERDICTS = [
  { number: 1, verdict: "Obeyed" },
  { number: 2, verdict: "violated", reason: "There is no test." },
  { number: 3, verdict: "not_applicable" },
  { number: 4, verdict: "maybe" },
];

Deno.test("judged rules are listed as not tested, until a judge is named, and never decide an episode", async () => {
  const files = { ...doneTask({ judged_rules: RULES }), "workspace/AGENTS.md": "SYSTEM-ONLY" };
  const mock = mockHandler([taskOf(files).playbook], { seed: 0, ruleLoss: 0 });
  await using server = standIn(async (request) => {
    if (!(await request.clone().text()).includes("numbered rules")) return mock(request);
    const usage = { prompt_tokens: 100, completion_tokens: 10, prompt_cache_hit_tokens: 0 };
    return events(delta({ content: JSON.stringify({ rules: VERDICTS }) }, "stop"), { usage });
  });
  const cwd = folder(inFolder("sample", files));
  const run = async (...args) => {
    const { code, stdout, stderr } = await cli(args, { cwd, env: { DEEPSEEK_API_KEY: "sk-test" } });
    assert.equal(code, 0, stderr);
    return stdout;
  };
  const judgements = () => server.requests.filter(({ text }) => text.includes("numbered rules"));
  const lab = ["--tasks", "sample", "--strategies", "full", "--runs", "1", "--backend", "deepseek"];

  const unjudged = await run("experiment", ...lab, "--base-url", server.url, "--out", "o");
  assert.match(unjudged, /Not tested: the judged_rules of 1 task, up to 5/);
  assert.equal(judgements().length, 0);

  await run("regrade", "o", "--judge-model", "deepseek-v4-pro", "--base-url", server.url, "--out", "judged");
  const [{ verdict, judged_rules }] = latest(readResults(`${cwd}/judged`));
  assert.deepEqual([verdict, ...judged_rules.map(({ behaviour }) => behaviour)], [
    "pass",
    ...["obeyed", "violated", "not_exercised", "unknown", "unknown"],
  ]);
  const report = Deno.readTextFileSync(`${cwd}/judged/report.md`);
  assert.match(report, /model-labelled[^]*full +\| +1 \| +1 \| +1 \| +2 \| +50%[^]*Write a test.*There is no test/);
  assert.doesNotMatch(report, /Not tested/);
  assert.match(JSON.parse(judgements()[0].body.messages[1].content).changes, /done\.txt[^]*\+done/);
  assert.doesNotMatch(judgements()[0].text, /SYSTEM-ONLY/);

  await Promise.all([run("regrade", "judged", "--out", "again"), run("replay", "judged")]);
  assert.deepEqual([judgements().length, latest(readResults(`${cwd}/again`))[0].judged_rules], [1, judged_rules]);
});

Deno.test("the mock judges no rule, and its calls count as measurement", async () => {
  const rules = Array.from({ length: 41 }, (_, index) => `Rule ${index}.`);
  const config = parsedConfig({ strategies: "full", judge_model: { backend: "mock" } });
  const { summary, records: [record] } = await experiment([taskOf(doneTask({ judged_rules: rules }))], config);
  assert.deepEqual(record.judged_rules, rules.map((rule) => ({ rule, behaviour: "unknown" })));
  assert.deepEqual([summary.arms[0].judged.obeyed_rate, summary.arms[0].obeyed_rate], [null, null]);
  assert.ok(record.probe_cost_usd > 0);
});
