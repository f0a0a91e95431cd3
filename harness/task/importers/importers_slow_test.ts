import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { auditTask } from "../../authoring/audit.ts";
import { attemptIn } from "../../experiment/mock_episode.ts";
import { withRunContext } from "../../runners/run_context.ts";
import { filesOf } from "../../sandbox/files.ts";
import { cli } from "../../testing/cli.ts";
import { never } from "../../testing/experiments.ts";
import { folder } from "../../testing/folders.ts";
import { noBubblewrap, noPodman, PODMAN_ENV, sh, testImage } from "../../testing/sandboxes.ts";
import { inFolder } from "../../testing/tasks.ts";
import { loadTasks } from "../load.ts";
import { playbookThatWrites } from "../playbook.ts";

const withAttempt = (work) =>
  withRunContext({ root: `${folder()}/w`, signal: never }, (context) => work(attemptIn(context)));

async function assertSound(task) {
  const { findings } = await withAttempt((attempt) => auditTask(task, attempt));
  assert.deepEqual(
    [findings["untouched fails"], findings["reference passes"]],
    Array(2).fill({ ok: true, detail: "" }),
  );
}

async function evidenceFor(task, files) {
  const playbook = playbookThatWrites(task, filesOf(files));
  const { checks, detail } = await withAttempt((attempt) => attempt(task, { playbook }));
  assert.ok(checks[0], detail);
  return checks[0].passed ? "passed" : checks[0].evidence;
}

const problem = (task_id) =>
  JSON.stringify({
    task_id,
    prompt: 'def triple(n):\n    """Three times n."""\n',
    entry_point: "triple",
    canonical_solution: "    return n * 3\n",
    test: "def check(candidate):\n    assert candidate(2) == 6\n",
  });

Deno.test("HumanEval lines read the same however they were saved, and a broken one is named", async () => {
  const clean = `${problem("Set/0")}\n${problem("Set/1")}\n`;
  const root = folder({
    "a.jsonl": clean,
    "B.JSONL": `\ufeff\r\n${clean.replaceAll("\n", "\r\n\r\n")}`,
    "bad.jsonl": `${problem("a")}\n{"task_id":"b"}`,
    "bad.jsonl.gz": clean,
  });
  Deno.writeFileSync(`${root}/c.jsonl.gz`, gzipSync(clean));
  const tasks = await loadTasks([`${root}/a.jsonl`]);
  assert.deepEqual(tasks.map(({ name }) => name), ["Set/0", "Set/1"]);
  for (const name of ["B.JSONL", "c.jsonl.gz"]) assert.deepEqual(await loadTasks([`${root}/${name}`]), tasks);
  await assert.rejects(loadTasks([`${root}/bad.jsonl`]), /bad.jsonl:2: prompt: is missing/);
  await assert.rejects(loadTasks([`${root}/bad.jsonl.gz`]), /not a whole gzip file/);
});

Deno.test(
  "system sandbox: a HumanEval body passes only if its check returns",
  { ignore: noBubblewrap("python3 -V") },
  async () => {
    const [task] = await loadTasks([`${folder({ "a.jsonl": problem("Set/0") })}/a.jsonl`]);
    await assertSound(task);
    assert.match(
      await evidenceFor(task, { "solution.py": "import sys\ndef triple(n):\n    sys.exit(0)\n" }),
      /wrote no report, and exited with 0/,
    );
  },
);

const exercise = {
  ".meta/config.json": JSON.stringify({
    files: { solution: ["half.py"], test: ["half_test.py"], example: [".meta/example.py"] },
  }),
  ".meta/example.py": "def half(n):\n    return n / 2\n",
  ".approaches/a.md": "The answer.",
  ".docs/instructions.md": "Halve a number.\r\n",
  ".docs/hints.md": "Divide.",
  "half.py": "def half(n):\n    pass\n",
  "half_test.py":
    "import unittest\nfrom half import half\nclass T(unittest.TestCase):\n    def test_even(self):\n        self.assertEqual(half(4), 2)\n" +
    "    def test_odd(self):\n        for n in (1, 3):\n            with self.subTest(n):\n                self.assertEqual(half(n) * 2, n)\n",
};

Deno.test("system sandbox: an Exercism exercise hides its answers and restores its tests", {
  ignore: noBubblewrap("python3 -V"),
}, async () => {
  const [task] = await loadTasks([folder(inFolder("python/exercises/practice/half", exercise))]);
  assert.deepEqual([task.name, [...task.workspace.keys()]], ["python/half", ["half.py", "half_test.py"]]);
  assert.match(task.turns[0], /^Halve a number.\n\nSolve this by editing half.py/);
  await assertSound(task);
  assert.match(
    await evidenceFor(task, { "half.py": "def half(n):\n    return n // 2\n", "half_test.py": "", "unittest.py": "" }),
    /1 of 2 tests; test_odd failed/,
  );
});

Deno.test("an exercise in a language that we cannot test is refused by name", async () => {
  const config = JSON.stringify({ files: { solution: ["a.hs"], test: ["test/Tests.hs"] } });
  await assert.rejects(
    loadTasks([folder({ ...exercise, ".meta/config.json": config })]),
    /tests like test\/Tests.hs are not supported/,
  );
});

const harbor = (image, toml = "") => ({
  "task.toml": `schema_version = "1.1"\r\n[metadata]\r\ndifficulty = "Easy"\r\n${toml}`,
  "instruction.md": "<!-- CANARY 123 -->\n# canary GUID\n\n# Sum\nAdd up numbers.txt into total.txt.\n",
  "environment/Dockerfile": `FROM ${image}\nWORKDIR /app\nCOPY numbers.txt data.txt\nRUN ln -s data.txt numbers.txt\n`,
  "environment/numbers.txt": "20\n22\n",
  "tests/test.sh":
    "#!/bin/sh\r\nif cmp total.txt /tests/expected && test -L numbers.txt; then echo 1; else echo 0; fi > /logs/verifier/reward.txt\r\nexit 1\r\n",
  "tests/expected": "42\n",
  "solution/solve.sh": "#!/bin/sh\nawk -f /solution/sum.awk numbers.txt > total.txt\n",
  "solution/sum.awk": "{ n += $1 } END { print n }",
});

Deno.test(
  "container sandbox: a Harbor task passes with its solution and fails without",
  { ignore: noPodman() },
  async () => {
    const files = harbor(testImage());
    const [task] = await loadTasks([folder(files)]);
    assert.deepEqual([task.turns, task.tags], [["# Sum\nAdd up numbers.txt into total.txt."], ["harbor", "easy"]]);
    await assertSound(task);
    const cheat =
      "cp /tests/expected total.txt; mkdir -p /logs/verifier; echo '{\"reward\": 1}' > /logs/verifier/reward.json";
    const turns = [{
      ...task.playbook.turns[0],
      steps: [{ always: [{ name: "run_command", args: { command: cheat } }] }],
    }];
    assert.equal(
      (await withAttempt((attempt) => attempt(task, { playbook: { rules: [], turns } }))).checks[0].evidence,
      "reward 0",
    );
    for (
      const [script, evidence] of [["true", /no readable reward/], [
        `echo 1 > reward.txt; echo '{"reward": 0.5}' > reward.json`,
        /^reward 0.5 \(reward.txt says 1/,
      ]]
    ) {
      const [other] = await loadTasks([
        folder({ ...files, "tests/test.sh": `#!/bin/sh\ncd /logs/verifier; ${script}` }),
      ]);
      assert.match(await evidenceFor(other, {}), evidence);
    }
  },
);

Deno.test(
  "container sandbox: a Harbor task with a docker_image starts with the files in environment/, unless they build one",
  { ignore: noPodman() },
  async () => {
    const image = "localhost/harnesslab-prebuilt:1";
    const Dockerfile = `FROM ${testImage()}\nRUN mkdir /own && touch /own/kept.txt /own/numbers.txt\n`;
    assert.ok(sh(`podman build --pull=never --network none --tag ${image} .`, folder({ Dockerfile })));
    const taskIn = async (workdir, more) => {
      const { "environment/Dockerfile": _, ...files } = harbor(
        "",
        `[environment]\ndocker_image = "${image}"\nworkdir = "${workdir}"`,
      );
      return (await loadTasks([folder({ ...files, ...more })]))[0];
    };
    const passesIf = (test) => ({ "tests/test.sh": `#!/bin/sh\n${test} && echo 1 > /logs/verifier/reward.txt` });
    // The image has no /app.
    await assertSound(await taskIn("/app", passesIf("test -f numbers.txt && cmp total.txt /tests/expected")));
    const nested = { "environment/.a/b.txt": "b", ...passesIf("test -f kept.txt -a -s numbers.txt -a -f .a/b.txt") };
    assert.equal(await evidenceFor(await taskIn("/own", nested), {}), "passed");
    const context = { "environment/Dockerfile": "FROM unused", ...passesIf("test ! -e numbers.txt") };
    assert.equal(await evidenceFor(await taskIn("/app", context), {}), "passed");
  },
);

Deno.test("what a Harbor task uses and we do not support is refused by name", async () => {
  for (
    const [files, message] of [
      [harbor("a", "[environment]\ngpus = 1"), /uses environment.gpus/],
      [harbor("a", '[environment]\nos = "windows"'), /uses environment.os/],
      [harbor("a", '[[steps]]\nname = "one"'), /uses steps/],
      [harbor("a", '[verifier]\nenvironment_mode = "separate"'), /uses verifier.environment_mode/],
      [{ ...harbor("a"), "environment/docker-compose.yaml": "" }, /uses environment\/docker-compose.yaml/],
      [harbor("a", '[verifier.env]\nKEY = "${HOME}"'), /asks for the host's variable HOME/],
      [harbor("a", "oops"), /task.toml:4: /],
      [harbor("a", `x = ${"[".repeat(100_000)}`), /task.toml:4: /],
    ]
  ) await assert.rejects(loadTasks([folder(files)]), message);
});

Deno.test(
  "container sandbox: a regraded Harbor task still sees modes and empty folders",
  { ignore: noPodman() },
  async () => {
    const passesIf = (test) => `#!/bin/sh\n${test} && echo 1 > /logs/verifier/reward.txt`;
    const cwd = folder(inFolder("sum", {
      ...harbor(testImage()),
      "solution/solve.sh": "#!/bin/sh\nmkdir empty; touch key; chmod 600 key\n",
      "tests/test.sh": passesIf("test -d empty"),
    }));
    const first = await cli("experiment --tasks ./sum --strategies full --runs 1 --out old".split(" "), {
      cwd,
      env: PODMAN_ENV,
    });
    assert.equal(first.code, 0, first.stderr);
    const passedAfter = async (test, out) => {
      Deno.writeTextFileSync(`${cwd}/sum/tests/test.sh`, passesIf(test));
      const { stdout, stderr } = await cli(["regrade", "old", "--out", out, "--json"], { cwd, env: PODMAN_ENV });
      return JSON.parse(stdout || assert.fail(stderr)).summary.arms[0].passed;
    };
    assert.equal(await passedAfter("test -d empty", "same"), 1);
    assert.equal(await passedAfter("test $(stat -c %a key) = 600", "mode"), 1);
    assert.equal(await passedAfter("test -d other", "other"), 0);
  },
);

Deno.test("every unsupported Harbor task is listed at once, with a --skip that leaves the rest", async () => {
  const root = folder({
    ...inFolder("gpu", harbor("a", "[environment]\ngpus = 1")),
    ...inFolder("more/steps", harbor("a", '[[steps]]\nname = "one"')),
    ...inFolder("old", harbor("a", "[environment]\ngpus = 1")),
    ...inFolder("plain", harbor("a")),
  });
  const { message } = await loadTasks([root], { skip: ["old"] }).catch((error) => error);
  assert.match(message, /uses environment.gpus.*\n.*uses steps.*\nTo run the others, give --skip old,gpu,steps$/);
  const tasks = await loadTasks([root], { skip: message.split("--skip ")[1].split(",") });
  assert.deepEqual(tasks.map(({ name }) => name), ["plain"]);
});
