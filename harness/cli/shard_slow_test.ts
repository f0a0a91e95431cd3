import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { episodesOf, keyOf } from "../experiment/scheduler.ts";
import { cli } from "../testing/cli.ts";
import { folder, readLines } from "../testing/folders.ts";
import { inFolder, ruleTask } from "../testing/tasks.ts";

const TIMINGS = /^(timing|mean_seconds|mean_first_token_ms)$/;
const timeless = (value) => JSON.parse(JSON.stringify(value, (key, item) => TIMINGS.test(key) ? undefined : item));

Deno.test("four shards, merged in any order, give the episodes and statistics of one run", async () => {
  const cwd = folder({
    ...inFolder("rules", ruleTask()),
    "c.yaml": "tasks: [rules, lunch-order, no-such-person]\nruns: 3\nseed: 7\ncontext_budget: 3000\n" +
      "arms: { full:, compact:, helped: { variants: [memory, reflect] } }",
  });
  const run = (out, ...flags) => cli(["experiment", "--config", "c.yaml", "--out", out, ...flags], { cwd });
  const report = (...args) => cli(["report", ...args], { cwd });
  const whole = await run("whole", "--json");
  const names = [3, 1, 4, 2].map((index) => `s${index}`);
  for (const name of names) assert.equal((await run(name, "--shard", `${name[1]}/4`)).code, 0);

  const episodes = (...folders) =>
    timeless(folders.flatMap((name) => readLines(join(cwd, name, "episodes.jsonl")))).sort((a, b) =>
      keyOf(a) < keyOf(b) ? -1 : 1
    );
  assert.equal(episodes("whole").length, 27);
  assert.deepEqual(episodes(...names), episodes("whole"));
  const merged = await report(...names, "--json", "--out", "merged");
  assert.deepEqual([merged.code, timeless(JSON.parse(merged.stdout))], [0, timeless(JSON.parse(whole.stdout))]);
  assert.match(Deno.readTextFileSync(join(cwd, "merged/report.html")), /\s27 of\s+27 traces/);

  for (const flag of ["--gate", "--csv=e.csv"]) {
    const partial = await report("s1", "s4", flag);
    assert.deepEqual([partial.code, /Missing shards: 2, 3 \(of 4\)/.test(partial.stderr)], [1, true]);
    assert.equal(partial.stdout.includes("Gate not applied: shards"), flag === "--gate");
  }
  assert.deepEqual(JSON.parse((await report("s1", "s4", "--json")).stdout).comparisons, []);
  const doubled = await report(...names, "./s2");
  assert.deepEqual([doubled.code, doubled.stderr], [
    2,
    "error: Shard 2/4 is given twice: s2 and ./s2. Leave one out\n",
  ]);
  assert.match((await report(...names, "whole")).stderr, /whole repeats the episodes/);
  await run("other", "--shard", "2/4", "--seed", "8");
  assert.match((await report("s1", "other")).stderr, /differs from s1 in its seed/);
  assert.match((await cli(["experiment", "--resume", "s1", "--shard", "2/4"], { cwd })).stderr, /other shards/);
  assert.match((await run("zero", "--shard", "0/4")).stderr, /--shard 0\/4: must be I\/N/);
  Deno.removeSync(join(cwd, "s3/episodes.jsonl"));
  const early = await report(...names);
  assert.deepEqual([early.code, early.stderr.split("\n")[0]], [1, "Unfinished shards: 3 (of 4). Go on with --resume."]);
  const skipping = ["experiment", "--tasks", "tiny", "--skip", "tiny-diary", "--strategies", "full"];
  await cli([...skipping, "--out", "skipped"], { cwd });
  assert.equal((await cli([...skipping, "--resume", "skipped"], { cwd })).code, 0);
  assert.equal((await run("empty", "--shard", "20/20")).code, 0);
});

Deno.test("shards part the episodes evenly, and never the arms of one task and run", () => {
  const named = (count) => Array.from({ length: count }, (_, index) => ({ name: `${index}` }));
  const size = fc.integer({ min: 1, max: 7 });
  fc.assert(
    fc.property(size, size, size, size, (tasks, arms, runs, of) => {
      const keys = (shards) => episodesOf({ tasks: named(tasks), arms: named(arms), settings: { runs, shards } });
      const parts = named(of).map((_, index) => keys({ held: [index + 1], of }));
      assert.deepEqual(parts.flat().map(keyOf).sort(), keys().map(keyOf).sort());
      for (const part of parts) {
        assert.equal(new Set(part.map(({ task, run }) => `${task}/${run}`)).size * arms, part.length);
        assert.ok(Math.abs(part.length - parts[0].length) <= arms);
      }
    }),
    { seed: 1 },
  );
});
