import assert from "node:assert/strict";
import { textOf } from "../sandbox/files.ts";
import { builtInIds } from "../task/built_in.ts";
import { loadTasks } from "../task/load.ts";
import { cli } from "../testing/cli.ts";
import { experiment } from "../testing/experiments.ts";
import { folder } from "../testing/folders.ts";
import { noBubblewrap, sh } from "../testing/sandboxes.ts";

Deno.test("system sandbox: init --from-repo collects the tests of a fix, and the workspace has no later history", {
  ignore: noBubblewrap("pytest --version"),
}, async () => {
  const cwd = folder({
    "repo/src/calc.py": "def add(a, b):\n    return abs(a + b)\n",
    "repo/tests/test_calc.py": "from calc import add\ndef test_add():\n    assert add(1, 2) == 3\n",
  });
  const commit = "git add . && git -c user.name=t -c user.email=t commit -q -m";
  sh(
    `git init -q && ln -s src/calc.py link.py && ${commit} Start && sed -i s/abs// src/calc.py &&
    printf 'def test_negative():\\n    assert add(-1, -2) == -3\\n' >> tests/test_calc.py && ${commit} 'Keep the sign'`,
    `${cwd}/repo`,
  );
  const init = (...flags) =>
    cli(["init", "t", "--from-repo", "repo", "--test", "PYTHONPATH=src pytest --junitxml=$REPORT", ...flags], { cwd });
  assert.match((await init()).stderr, /All 2 tests already pass/);
  assert.match((await init("--fix", "nope")).stderr, /has no commit "nope"/);
  assert.match(
    (await init("--fix", "HEAD")).stdout,
    /2 tests must pass, and 1 of them fail at the start: tests.test_calc.test_negative/,
  );
  const [task] = await loadTasks([`${cwd}/t`]);
  assert.deepEqual([task.turns[0].split("\n")[0], [...task.workspace.keys()].sort()], ["Keep the sign", [
    "link.py",
    "src/calc.py",
    "tests/test_calc.py",
  ]]);
  assert.match(task.turns[0], /test_negative: assert 3 == -3/);
  assert.doesNotMatch(textOf(task.workspace.get("tests/test_calc.py")), /negative/);
  assert.match((await cli(["verify", "--tasks", "t"], { cwd })).stdout, /\nt +ok +ok /);
});

Deno.test("a missing sandbox is a refusal, and the self-test lists what it could not run", async () => {
  const checks = "prompt: Go.\nchecks: [{ name: c, file: a }]";
  const cwd = folder({
    "s/task.yaml": `sandbox: system\n${checks}`,
    "c/task.yaml": `sandbox: container\nimage: x\n${checks}`,
  });
  const env = { PATH: folder() };
  assert.match(
    (await cli(["experiment", "--tasks", "s"], { cwd, env })).stderr,
    /system sandbox does not work here: bwrap is not installed/,
  );
  assert.match((await cli(["experiment", "--tasks", "c"], { cwd, env })).stderr, /needs Podman or Docker/);
  // verify_slow_test.ts audits every task. Only some of the react suite need a sandbox that is missing here.
  const others = builtInIds().filter((id) => !id.startsWith("react/")).map((id) => id.split("/")[1]);
  const { code, stdout } = await cli(["verify", "--skip", others.join()], { cwd, env });
  assert.match(stdout, /the runner crashes +not run[^]*could not run here/);
  assert.equal(code, 0);
});

Deno.test("every built-in rule goes through two compactions, and the long tasks overflow a window that compaction fits", async () => {
  const tasks = await loadTasks(["coding"]);
  const rules = tasks.flatMap(({ constraints }) => constraints.filter(({ given }) => given.in !== "system"));
  assert.ok(tasks.length >= 16 && rules.length >= 48);
  const config = { runs: 1, probes: false, strategies: ["compact", "compact_clear", "pinned"] };
  const { warnings } = (await experiment(tasks, config)).summary;
  assert.deepEqual(warnings.filter((warning) => !warning.includes("may not carry over")), []);
  const long = await experiment(await loadTasks(["support-archive", "tariff-history"]), {
    ...config,
    strategies: ["full", "compact"],
    context_window: 100_000,
    context_budget: [32_000],
  });
  assert.deepEqual(long.summary.arms.map(({ stops }) => stops), [{ overflow: 2 }, { done: 2 }]);
});

for (const reporter of ["junit", "tap"]) {
  Deno.test(`system sandbox: init tells node tests of one name apart in a ${reporter} report`, {
    ignore: noBubblewrap("node --test-reporter=junit -e 0"),
  }, async () => {
    const cwd = folder({
      "repo/sum.mjs": "export const sum = 1;\n",
      "repo/sum.test.mjs": `import assert from "node:assert";
        import { describe, it } from "node:test";
        import { sum } from "./sum.mjs";
        it("works", () => assert.equal(sum, 2));
        it.todo("is planned");
        describe("cart", () => describe("empty", () => it("works", () => assert.equal(sum, 2))));
        describe("tax", () => describe("empty", () => it("works", () => assert.fail())));`,
    });
    const commit = "git add . && git -c user.name=t -c user.email=t commit -q -m";
    sh(`git init -q && ${commit} Start && sed -i s/1/2/ sum.mjs && ${commit} Fix`, `${cwd}/repo`);
    const test = `node --test --test-reporter=${reporter} > $REPORT`;
    const { code, stderr } = await cli(["init", "t", "--from-repo", "repo", "--fix", "HEAD", "--test", test], { cwd });
    assert.equal(code, 0, stderr);
    const [task] = await loadTasks([`${cwd}/t`]);
    assert.deepEqual(task.checks[0].tests.filter((name) => /works|planned/.test(name)), [
      "> works",
      "cart > empty > works",
    ]);
    assert.match((await cli(["verify", "--tasks", "t"], { cwd })).stdout, /\nt +ok +ok /);
  });
}
