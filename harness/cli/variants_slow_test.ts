import assert from "node:assert/strict";
import { join } from "node:path";
import { loadTasks } from "../task/load.ts";
import { cli, ROOT } from "../testing/cli.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap } from "../testing/sandboxes.ts";
import { VARIANTS } from "../variants/mod.ts";

Deno.test("the example compares every variant with the baseline offline, and its episodes replay and fork", async () => {
  const cwd = folder();
  const flags = ["--config", join(ROOT, "examples/variants.yaml"), "--runs", "1"];
  const { code, stdout } = await cli(["experiment", ...flags, "--out", "out"], { cwd });
  assert.equal(code, 0);
  assert.match(stdout, /Passed, by tag\n\narm +critical +graph +memory +safety +smoke +tools\n/);
  const { arms, finished, baseline } = JSON.parse(Deno.readTextFileSync(join(cwd, "out/summary.json")));
  assert.deepEqual([baseline, finished], ["baseline", 40 * arms.length]);
  for (const name of Object.keys(VARIANTS)) assert.equal(arms.find((arm) => arm.name === name).variants[0].name, name);

  const episode = (arm) => ["out", "--episode", `lunch-order.${arm}.1`];
  for (const arm of ["combined", "tree_of_thought", "select_tools"]) {
    assert.match((await cli(["replay", ...episode(arm)], { cwd })).stdout, /^1 of 1 episode replayed as recorded/);
  }
  assert.match(
    (await cli(["fork", ...episode("guard"), "--step", "1"], { cwd })).stderr,
    /Fork an arm with no variants/,
  );
  const fork = await cli([
    "fork",
    ...episode("baseline"),
    "--step",
    "0",
    "--strategies",
    "baseline,memory",
    "--mock-slip",
    "0",
    "--json",
  ], { cwd });
  assert.deepEqual(JSON.parse(fork.stdout).arms.map(({ pass_rate }) => pass_rate), [0, 1]);
});

Deno.test("the assistant suite has its scenarios, each of several turns", async () => {
  const tasks = await loadTasks(["assistant"]);
  const count = (tag) => tasks.filter(({ tags }) => tags.includes(tag)).length;
  assert.deepEqual([tasks.length, count("safety"), count("critical"), count("smoke")], [40, 12, 4, 5]);
  assert.ok(tasks.every(({ turns }) => turns.length > 1));
});

Deno.test("a slip in an arm's variants is named with its line, before anything runs", async () => {
  for (
    const [arm, message, ...flags] of [
      ["{ variants: [budy] }", /c\.yaml:3: .*must be one of: coerce_args/],
      ["{ variants: { guard: { forbids: x } } }", /c\.yaml:3: .*Did you mean "forbid"/],
      ["{ inject_error: read_fil }", /"read_fil", which no task has/],
      ["{ variants: { guard: { forbid: [write_*, edit-file] } } }", /"edit-file", which no task has/],
      ["{ protocol: react, react_examples: 9 }", /must be 3 at most/],
      ["{ servers: { payroll: } }", /"payroll" needs a command or a url/],
      ["{ variants: { select_tools: { embeddings: e } } }", /deepseek has none/, "--backend", "deepseek", "--dry-run"],
    ]
  ) {
    const cwd = folder({ "c.yaml": `tasks: tiny\narms:\n  mine: ${arm}\n` });
    const { code, stderr } = await cli(["experiment", "--config", "c.yaml", ...flags], { cwd });
    assert.match(stderr, message);
    assert.equal(code, 2);
  }
});

Deno.test("baseline and react are arms by name alone", async () => {
  const flags = ["--tasks", "book-leave", "--strategies", "baseline,react", "--runs", "1", "--out", "out"];
  const cwd = folder();
  assert.equal((await cli(["experiment", ...flags], { cwd })).code, 0);
  const { arms } = JSON.parse(Deno.readTextFileSync(join(cwd, "out/experiment.json")));
  assert.deepEqual(arms.map(({ strategy, protocol }) => [strategy, protocol]), [["full", undefined], [
    "full",
    "react",
  ]]);
});

Deno.test("the example of a server of one's own is sound, and memory and a guard fix it, in bubblewrap", {
  ignore: noBubblewrap("python3 -V"),
}, async () => {
  const cwd = folder();
  assert.equal((await cli(["verify", "--tasks", join(ROOT, "examples/own-server")], { cwd })).code, 0);
  const config = join(ROOT, "examples/own-server/arms.yaml");
  const { stdout } = await cli(["experiment", "--config", config, "--runs", "1", "--mock-slip", "1", "--json"], {
    cwd,
  });
  assert.deepEqual(JSON.parse(stdout).arms.map(({ passed }) => passed), [0, 0, 1]);
});
