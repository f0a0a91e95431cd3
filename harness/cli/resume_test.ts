import assert from "node:assert/strict";
import { mockHandler } from "../models/mock/server.ts";
import { latest, readResults } from "../results/read.ts";
import { cli } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { refusal, standIn } from "../testing/stand_in.ts";
import { inFolder, ruleTask, taskOf } from "../testing/tasks.ts";
import { readTrace } from "../trajectory/trace.ts";

const sample = inFolder("sample", ruleTask());
const small = ["--tasks", "sample", "--context-budget", "2000", "--out", "o"];
const env = { DEEPSEEK_API_KEY: "sk-test-key" };
const mock = () => mockHandler([taskOf(ruleTask()).playbook], { seed: 0, ruleLoss: 0.3 });

Deno.test("resume runs only the errors again, never a pass or a fail, and counts their calls once", async () => {
  const handler = mock();
  let broken = (text) => text.includes("[Cleared") || text.includes("Stop working");
  await using server = standIn(async (request) =>
    broken(await request.clone().text()) ? refusal(504, "Timeout") : handler(request)
  );
  const cwd = folder({
    ...sample,
    "arms.yaml": "arms: { full: , short: { strategy: full, max_steps: 1 }, compact: }\nmax_attempts: 1\nruns: 1",
  });
  const run = (...args) => cli(["experiment", ...args, "--json"], { cwd, env });
  assert.equal(
    (await run(...small, "--config", "arms.yaml", "--backend", "deepseek", "--base-url", server.url)).code,
    1,
  );
  Deno.writeTextFileSync(`${cwd}/o/episodes.jsonl`, '{"version":1,"ta', { append: true });
  broken = () => true;
  assert.equal((await run("--resume", "o")).code, 1);
  broken = () => false;
  const { code, stdout } = await run("--resume", "o");
  const results = readResults(`${cwd}/o`);
  assert.deepEqual(results.records.map(({ arm, verdict }) => `${arm} ${verdict}`).sort(), [
    "compact error",
    "compact error",
    "compact pass",
    "full pass",
    "short fail",
  ]);
  const paid = latest(results).reduce((sum, record) => sum + record.cost_usd + record.probe_cost_usd, 0);
  assert.ok(code === 0 && Math.abs(JSON.parse(stdout).spent.cost_usd - paid) < 1e-9);
  const sent = server.requests.length;
  assert.deepEqual([(await run("--resume", "o")).code, server.requests.length], [0, sent]);
});

Deno.test("resume refuses changed settings and tasks, takes a new limit, and works from another folder", async () => {
  const cwd = folder(inFolder("lab", sample));
  assert.equal((await cli(["experiment", ...small, "--max-cost", "0.01"], { cwd: `${cwd}/lab` })).code, 1);
  const resume = (...flags) => cli(["experiment", "--resume", "lab/o", ...flags], { cwd });
  for (
    const [flags, message] of [[["--runs", "4"], /other runs/], [["--strategies", "full"], /other arms/], [[
      "--model",
      "deepseek-flash",
    ], /other model/], [["--tasks", "tiny"], /did not run the task/]]
  ) {
    const { code, stderr } = await resume(...flags);
    assert.match(stderr, message);
    assert.equal(code, 2);
  }
  assert.match((await resume()).stderr, /--max-cost 0.01 was reached/);
  assert.equal((await resume("--max-cost", "5", "--runs", "3")).code, 0);
  Deno.writeTextFileSync(`${cwd}/lab/sample/workspace/notes1.txt`, "Other notes.");
  assert.match((await resume()).stderr, /The task "sample" has changed/);
});

Deno.test("replay matches a recording with no model, and stops at the first request that differs", async () => {
  const cwd = folder(sample);
  await cli(["experiment", ...small, "--runs", "1", "--context-window", "4000"], { cwd });
  assert.match((await cli(["replay", "o"], { cwd })).stdout, /^3 of 3 episodes replayed as recorded/);
  const edit = (path, from, to) =>
    Deno.writeTextFileSync(`${cwd}/sample/${path}`, Deno.readTextFileSync(`${cwd}/sample/${path}`).replace(from, to));
  edit("task.yaml", "contains: done", "contains: more");
  assert.match(
    (await cli(["replay", "o/traces/sample.compact.1.jsonl"], { cwd })).stdout,
    /no request differs, but now the verdict is fail/,
  );
  edit("workspace/notes2.txt", "A line", "The line");
  const { code, stdout } = await cli(["replay", "o", "--episode", "sample.compact.1", "--json"], { cwd });
  assert.deepEqual([code, JSON.parse(stdout).replays[0].step], [1, 4]);
  assert.match(stdout, /message 7 \(tool\) was .*A line.* and is now .*The line/);
});

Deno.test("fork keeps the conversation and the files of the first steps, pays only for the rest, and can be replayed", async () => {
  const cwd = folder(sample);
  await cli(["experiment", ...small, "--runs", "1", "--strategies", "compact", "--mock-rule-loss", "1"], { cwd });
  const [source] = readResults(`${cwd}/o`).records;
  const fork = async (step, out) => {
    const { code, stderr } = await cli([
      "fork",
      "o",
      "--episode",
      "sample.compact.1",
      "--step",
      step,
      "--strategies",
      "full,compact",
      "--out",
      out,
    ], { cwd });
    assert.equal(code, 0, stderr);
    return latest(readResults(`${cwd}/${out}`));
  };
  const behaviours = ({ constraints }) => constraints.map(({ behaviour }) => behaviour[0]).join("");
  const early = await fork("6", "early");
  assert.deepEqual([behaviours(source), ...early.map(behaviours)], ["ovv", "ovv", "ooo"]);
  const [, late] = await fork("8", "late");
  assert.deepEqual([late.verdict, behaviours(late), late.steps], ["pass", "ovo", source.steps - 8]);
  const said = (path) => readTrace(`${cwd}/${path}`).filter(({ type }) => type === "message").slice(1, 17);
  assert.deepEqual(said(`late/${late.trace}`), said(`o/${source.trace}`));
  assert.match(readTrace(`${cwd}/late/${late.trace}`).at(-1).patch, /out0.txt[^]*\+ZQ-0 done/);
  assert.equal((await cli(["replay", "late"], { cwd })).code, 0);
  assert.match(
    (await cli(["fork", "o", "--episode", "sample.compact.1", "--step", "99"], { cwd })).stderr,
    /from 0 to 10/,
  );
});
