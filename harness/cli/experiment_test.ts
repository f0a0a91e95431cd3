import assert from "node:assert/strict";
import config from "../../deno.json" with { type: "json" };
import { mockHandler } from "../models/mock/server.ts";
import { readFolder, textOf } from "../sandbox/files.ts";
import { loadTasks } from "../task/load.ts";
import { cli, finish, start } from "../testing/cli.ts";
import { folder, readLines } from "../testing/folders.ts";
import { refusal, standIn } from "../testing/stand_in.ts";
import { inFolder, ruleTask, taskOf } from "../testing/tasks.ts";

const KEY = "sk-planted-0123456789";
const sample = inFolder("sample", ruleTask());

Deno.test("deepseek runs the built-in tasks over HTTP, with its key from .env, and no file holds the key", async () => {
  const mock = mockHandler((await loadTasks(["coding"], { tags: ["smoke"] })).map(({ playbook }) => playbook), {
    seed: 0,
    ruleLoss: 0,
  });
  await using server = standIn((request) =>
    request.headers.get("authorization") === `Bearer ${KEY}` ? mock(request) : refusal(401, "No")
  );
  const cwd = folder({ ".env": `\ufeff# Keys\r\n\r\nexport DEEPSEEK_API_KEY = "${KEY}"\r\n` });
  const flags = [
    "--backend",
    "deepseek",
    "--runs",
    "3",
    "--base-url",
    server.url,
    "--tags",
    "smoke",
    "--out",
    "out",
    "--json",
  ];
  const { code, stdout, stderr } = await cli(["experiment", ...flags], { cwd });
  assert.equal(code, 0, stderr);
  const summary = JSON.parse(stdout);
  assert.deepEqual(summary, JSON.parse(Deno.readTextFileSync(`${cwd}/out/summary.json`)));
  assert.ok(summary.arms.every((arm) => arm.pass_rate === 1 && arm.cache_hit_rate > 0 && arm.cost_usd > 0));
  assert.ok(server.requests.every(({ body }) => body.model === "deepseek-flash" && body.stream));
  assert.equal(readLines(`${cwd}/out/episodes.jsonl`).length, summary.planned);
  assert.match(stderr, /^\[1\/\d+\] \S+ \S+ run \d: pass/);
  assert.ok([...readFolder(`${cwd}/out`).values()].every((file) => !textOf(file).includes(KEY)));
  assert.deepEqual([...Deno.readDirSync(cwd)].map(({ name }) => name).sort(), [".env", "out"]);
});

Deno.test("a mistake exits 2 with its cause and fix, before any model call or file", async () => {
  await using server = standIn(() => refusal(500, "Should not be called"));
  const cwd = folder({
    ...sample,
    "broken/task.yaml": "prompt: Go.\nverfy: []",
    "typo.yaml": "runs: 1\narms:\n  a: { stratgy: full }",
    "arm.yaml": "arms:\n  compcat:",
    "used/x": "",
  });
  const paid = ["--backend", "deepseek", "--base-url", server.url];
  for (
    const [args, message, env = { DEEPSEEK_API_KEY: KEY }] of [
      [paid, /DEEPSEEK_API_KEY is not set.\nSet it/, { DEEPSEEK_API_KEY: " " }],
      [[...paid, "--rnus", "3"], /Unknown flag --rnus. Did you mean --runs/],
      [["--backend", "depseek"], /Unknown backend "depseek". Did you mean "deepseek"/],
      [[...paid, "--strategies", "full,compcat"], /Unknown strategy "compcat". Did you mean "compact"/],
      [[...paid, "--strategies", "full,claude"], /Unknown strategy "claude". Did you mean "claude-code"/],
      [[...paid, "--config", "arm.yaml"], /The arm "compcat" names no strategy. Did you mean "compact"\?/],
      [[...paid, "--strategies", "full,full"], /given twice/],
      [[...paid, "--tasks", "invoce"], /Unknown task "invoce". Did you mean "invoice"/],
      [[...paid, "--runs", "0"], /--runs 0: must be a whole number, 1 or more/],
      [[...paid, "--runs"], /--runs needs a value/],
      [[...paid, "--context-budget", "6,000"], /plain number/],
      [[...paid, "--tasks", "sample,broken"], /broken\/task.yaml:2: unknown key "verfy"/],
      [[...paid, "--config", "typo.yaml"], /typo.yaml:3: arms.a: unknown key "stratgy". Did you mean "strategy"/],
      [
        [...paid, "--tasks", "sample", "--context-budget", "300"],
        /budget of 300 tokens cannot work.*\nRaise --context-budget/,
      ],
      [[...paid, "--tasks", "sample", "--out", "used"], /used already exists/],
      [
        [...paid, "--tasks", "sample", "--out", `${folder()}/a,b`],
        /outside harnesslab's permissions, which cannot name a path with a comma/,
      ],
    ]
  ) {
    const { code, stdout, stderr } = await cli(["experiment", ...args], { cwd, env });
    assert.match(stderr, message);
    assert.deepEqual([code, stdout, stderr.trim().split("\n").length <= 2], [2, "", true], stderr);
  }
  assert.equal(server.requests.length, 0);
  assert.ok(![...Deno.readDirSync(cwd)].some(({ name }) => name === "results"));
});

Deno.test("a config names arms, flags win over it, and a list of budgets sweeps", async () => {
  const yaml =
    "\ufeffRuns: 5\r\ntasks: sample\r\narms:\r\n  full:\r\n  terse: { Strategy: Compact, summary-prompt: Summarise in a line. }\r\n";
  const cwd = folder({ ...inFolder("lab", sample), "lab/arms.yaml": yaml });
  const { stdout, stderr } = await cli([
    "experiment",
    "--config",
    "lab/arms.yaml",
    "--runs",
    "1",
    "--context-budget",
    "2000,3000",
    "--out",
    "o",
  ], { cwd });
  assert.match(stdout, /simulated[^]*\nfull +1\/1 [^]*\nterse@2000 +1\/1 [^]*\nterse@3000 +1\/1 /, stderr);
  assert.match(Deno.readTextFileSync(`${cwd}/o/report.md`), /Simulated[^]*\| terse@2000/);
});

Deno.test("a dry run needs no key, calls nothing, stores nothing, and is what the mock then costs", async () => {
  const cwd = folder(sample);
  const flags = ["--tasks", "sample", "--context-budget", "2000", "--mock-rule-loss", "0", "--json"];
  await using server = standIn(() => refusal(500, "Should not be called"));
  const dry = JSON.parse(
    (await cli(["experiment", ...flags, "--backend", "deepseek", "--base-url", server.url, "--dry-run"], { cwd }))
      .stdout,
  );
  assert.deepEqual([[...Deno.readDirSync(cwd)].length, server.requests.length, dry.episodes], [1, 0, 9]);
  assert.equal(dry.cost_usd, JSON.parse((await cli(["experiment", ...flags], { cwd })).stdout).spent.cost_usd);
});

Deno.test("Ctrl-C exits 130, keeps the finished episodes and their report, and leaves no workspace", async () => {
  const mock = mockHandler([taskOf(ruleTask()).playbook], { seed: 0, ruleLoss: 0 });
  const exited = Promise.withResolvers();
  await using server = standIn(async (request) => {
    if (server.requests.length < 30) return mock(request);
    child.kill("SIGINT");
    await exited.promise;
    return refusal(500, "Too late");
  });
  const cwd = folder(sample);
  const flags = [
    "--backend",
    "deepseek",
    "--base-url",
    server.url,
    "--tasks",
    "sample",
    "--concurrency",
    "1",
    "--out",
    "o",
  ];
  const child = start(["experiment", ...flags], { cwd, env: { DEEPSEEK_API_KEY: KEY } });
  const { code, stdout } = await finish(child).finally(exited.resolve);
  assert.equal(code, 130);
  assert.match(stdout, /Only 2 of 9 episodes finished/);
  assert.equal(readLines(`${cwd}/o/episodes.jsonl`).length, 2);
  assert.deepEqual([...Deno.readDirSync(cwd)].map(({ name }) => name).sort(), ["o", "sample"]);
});

Deno.test("no task runs with all permissions", () => {
  for (const line of Object.values(config.tasks)) assert.doesNotMatch(line, / -A\b|--allow-all/);
});
