import assert from "node:assert/strict";
import { mockHandler } from "../models/mock/server.ts";
import { filesOf, hashFiles, readFolder, statOf, writeFiles } from "../sandbox/files.ts";
import { cli } from "../testing/cli.ts";
import { folder, readLines } from "../testing/folders.ts";
import { delta, events, standIn } from "../testing/stand_in.ts";
import { inFolder, ruleTask, taskOf } from "../testing/tasks.ts";

const small = [
  "--tasks",
  "sample",
  "--context-budget",
  "2000",
  "--strategies",
  "full,compact",
  "--runs",
  "1",
  "--out",
  "old",
];
const withoutTiming = (path) =>
  readLines(`${path}/episodes.jsonl`).map(({ timing: _, ...record }) => record).sort((a, b) =>
    a.trace < b.trace ? -1 : 1
  );

function lab(files, env = {}) {
  const cwd = folder(inFolder("sample", files));
  return {
    cwd,
    run: (...args) => cli(args, { cwd, env }),
    edit(path, from, to) {
      const text = Deno.readTextFileSync(`${cwd}/sample/${path}`);
      assert.notEqual(text.replace(from, to), text);
      Deno.writeTextFileSync(`${cwd}/sample/${path}`, text.replace(from, to));
    },
  };
}

Deno.test("regrade and compare call no model, need no key, and leave the old folder as it was", async () => {
  const files = ruleTask({ readings: 2 });
  await using server = standIn(mockHandler([taskOf(files).playbook], { seed: 0, ruleLoss: 1 }));
  const env = { DEEPSEEK_API_KEY: "sk-test" };
  const { cwd, run, edit } = lab(files, env);
  await run("experiment", ...small, "--backend", "deepseek", "--base-url", server.url);
  delete env.DEEPSEEK_API_KEY;
  const requests = server.requests.length;
  const before = hashFiles(readFolder(`${cwd}/old`));

  assert.match((await run("regrade", "old", "--out", "same")).stdout, /0 of 2 verdicts changed\.\n/);
  assert.deepEqual(withoutTiming(`${cwd}/same`), withoutTiming(`${cwd}/old`));
  const [gate, text] = await Promise.all([
    run("compare", "old", "same", "--gate", "--json"),
    run("compare", "old", "same", "--out", "c"),
  ]);
  assert.deepEqual([gate.code, JSON.parse(gate.stdout).compared.differences], [4, []]);
  assert.match(gate.stderr, /^Gate undecided: .* not shown to be better .* give --margin\.$/m);
  assert.match(text.stdout, /compact@new against compact@old is inconclusive[^]*No setting differs/);
  assert.match(Deno.readTextFileSync(`${cwd}/c/report.html`), /id="episode:sample.compact@old.1"/);

  edit("task.yaml", "checks:\n", "checks:\n  - { name: marked, file: out1.txt, contains: ZQ-1 }\n");
  const { changes, summary } = JSON.parse((await run("regrade", "old", "--out", "new", "--json")).stdout);
  assert.deepEqual(changes, [
    {
      episode: "sample.compact.1",
      was: "pass",
      now: "fail",
      reasons: ['the check "marked" fails: out1.txt lacks "ZQ-1"'],
    },
  ]);
  assert.deepEqual(summary.arms.map(({ passed }) => passed), [1, 0]);
  const [apart, replayed] = await Promise.all([run("compare", "old", "new"), run("replay", "new")]);
  assert.deepEqual([apart.code, replayed.code], [2, 0]);
  assert.match(
    apart.stderr,
    /no task in common.\n"sample" has changed between them. If only its checks did, regrade old/,
  );
  assert.deepEqual([server.requests.length, hashFiles(readFolder(`${cwd}/old`))], [requests, before]);
});

Deno.test("a changed rule is graded on every version of a file, and on the calls that reached their tools", async () => {
  const write = (content) => ({ write_file: { path: "a.txt", content } });
  const { cwd, run, edit } = lab({
    "task.yaml": `prompt: Write a.txt.
checks: [{ name: c, file: a.txt, contains: good }]
constraints: [{ id: r, rule: Never write XQ., given: { in: user }, tempted: 1, keywords: XQ, obeyed: { never_adds: XQ } }]`,
    "playbook.yaml": JSON.stringify({ turns: [{ steps: [write("draft"), write("good")] }] }),
  });
  await run("experiment", "--tasks", "sample", "--strategies", "full", "--runs", "1", "--out", "old");
  edit("task.yaml", "never_adds: XQ", "never_adds: draft");
  edit("task.yaml", "checks: [", "checks: [{ name: once, tool_calls: { at_most: 1 } }, ");
  const expected = ['the check "once" fails: it made 2 calls, and 1 are allowed', "the rule r is violated"];
  const reasons = async (out) =>
    JSON.parse((await run("regrade", "old", "--out", out, "--json")).stdout).changes[0].reasons;
  assert.deepEqual(await reasons("stored"), expected);
  Deno.removeSync(`${cwd}/old/files`, { recursive: true });
  assert.deepEqual(await reasons("rebuilt"), expected);
  assert.equal((await run("report", "old")).code, 0);
  assert.equal(statOf(`${cwd}/workspaces`), undefined);
});

Deno.test("a task with other turns, rules or starting files is refused, and nothing is written", async () => {
  const { cwd, run } = lab(ruleTask({ readings: 1 }));
  await run("experiment", ...small);
  const cases = [
    ["task.yaml", "Write the outputs", "Write them", /"sample" has other turns\./],
    ["task.yaml", "Start the file out1.txt", "Begin out1.txt", /other turns: its rule "user1" is new, reworded/],
    ["workspace/notes1.txt", "A line", "One line", /"sample" has other starting files/],
  ];
  await Promise.all(cases.map(async ([path, from, to, message], index) => {
    const files = ruleTask({ readings: 1 });
    writeFiles(`${cwd}/${index}/sample`, filesOf({ ...files, [path]: files[path].replace(from, to) }));
    const { code, stderr } = await run("regrade", "old", "--tasks", `${index}/sample`, "--out", "new");
    assert.match(stderr, message);
    assert.equal(code, 2);
  }));
  assert.match((await run("regrade", "old", "--out", "old/new")).stderr, /is in old, which regrade never changes/);
  assert.deepEqual([statOf(`${cwd}/new`), statOf(`${cwd}/old/new`)], [undefined, undefined]);
});

Deno.test("only a judge check that is new calls a model, and its cost is added", async () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 100, prompt_cache_hit_tokens: 0 };
  await using server = standIn(async (request) => {
    const text = await request.text();
    const verdict = JSON.stringify({ verdict: text.includes("rhymes") ? "fail" : "pass" });
    return events(delta({ content: text.includes("You grade") ? verdict : "Hello." }, "stop"), { usage });
  });
  const env = { DEEPSEEK_API_KEY: "sk-test" };
  const { run, edit } = lab({
    "task.yaml": "prompt: Greet me.\nchecks: [{ name: a, judge: It greets. }, { name: b, answer: hello }]",
  }, env);
  await run("experiment", ...small, "--backend", "deepseek", "--base-url", server.url);
  edit("task.yaml", "checks: [", "checks: [{ name: new, judge: It rhymes. }, ");
  const requests = server.requests.length;
  const regraded = async (...args) => JSON.parse((await run("regrade", ...args, "--json")).stdout);

  const { changes, summary } = await regraded("old", "--out", "new");
  assert.deepEqual([changes.map(({ now }) => now), server.requests.length - requests], [["fail", "fail"], 2]);
  // Each episode has one step and two judgements.
  assert.equal(summary.spent.cost_usd, Number((6 * (1000 * 0.3 + 100 * 1.2) / 1e6).toFixed(10)));
  // Its fourth call is the one that reaches the limit.
  const pro = await run(
    "regrade",
    "new",
    "--out",
    "pro",
    "--judge-model",
    "deepseek-v4-pro",
    "--max-tokens",
    "4400",
    "--json",
  );
  assert.deepEqual([pro.code, JSON.parse(pro.stdout).limit_reached], [1, "--max-tokens 4400 was reached"]);
  assert.match(pro.stderr, /Everything finished, but --max-tokens 4400 was reached/);
  assert.deepEqual(server.requests.slice(requests + 2).map(({ body }) => body.model), Array(4).fill("deepseek-v4-pro"));

  delete env.DEEPSEEK_API_KEY;
  assert.deepEqual((await regraded("pro", "--out", "again")).changes, []);
  const keyless = await run("regrade", "old", "--out", "none");
  assert.deepEqual([keyless.code, server.requests.length - requests], [2, 6]);
});
