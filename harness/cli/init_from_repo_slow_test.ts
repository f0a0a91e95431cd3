import assert from "node:assert/strict";
import { textOf } from "../sandbox/files.ts";
import { loadTasks } from "../task/load.ts";
import { cli } from "../testing/cli.ts";
import { experiment } from "../testing/experiments.ts";
import { parsedConfig } from "../testing/external_agents.ts";
import { folder } from "../testing/folders.ts";
import { addCommits, GIT, SHELL_TESTS } from "../testing/repositories.ts";
import { noBubblewrap, noPodman, PODMAN_ENV, sh, testImage } from "../testing/sandboxes.ts";

const ignore = noBubblewrap("true");
const START = { message: "Start", files: { "README.md": "Hello\n", "tests/old.sh": "true\n", "src/a.sh": "A=0\n" } };

/** A commit that sets one value, with a test for it. */
const sets = (name, path = `src/${name}.sh`) => ({
  message: `Give the value of ${name} as one, not as zero`,
  files: { [path]: `${name}=1\n`, [`tests/${name}.sh`]: `. ./${path} && [ "$${name}" = 1 ]\n` },
});

function repository(commits, files = {}) {
  const cwd = folder(files);
  addCommits(`${cwd}/repo`, commits);
  const init = (name, ...flags) => cli(["init", name, "--from-repo", "repo", "--test", SHELL_TESTS, ...flags], { cwd });
  const made = async (name, ...flags) => {
    const result = await init(name, ...flags);
    assert.equal(result.code, 0, result.stderr);
    return { ...result, tasks: await loadTasks([`${cwd}/${name}`]) };
  };
  return { cwd, init, made };
}

Deno.test("system sandbox: a fix may rename, remove, change a mode, add a picture and be in src/spec", {
  ignore,
}, async () => {
  const { made } = repository([
    { ...START, files: { ...START.files, "src/spec/x.sh": "X=0\n", "tests/stale.sh": "test -f src/a.sh\n" } },
    {
      message: "Move a to b\n\nSigned-off-by: Someone",
      script: "git mv src/a.sh src/b.sh && rm tests/stale.sh && chmod +x README.md && printf '\\377\\0' > logo.png",
      files: {
        "src/spec/x.sh": "X=1\n",
        "tests/gone.sh": "test ! -e src/a.sh\n",
        "tests/mode.sh": "test -x README.md\n",
        "tests/picture.sh": "test $(wc -c < logo.png) = 2\n",
        "tests/spec.sh": "grep -q 1 src/spec/x.sh\n",
      },
    },
  ]);
  const { tasks: [task], stdout } = await made("t", "--fix", "HEAD");
  assert.match(stdout, /5 tests must pass, and 4 of them fail at the start/);
  assert.deepEqual(task.solutionDeletes, ["src/a.sh"]);
  assert.match(task.turns[0], /^Move a to b\n\nFiles:\n- Rename `src\/a.sh` to `src\/b.sh`\./);
  assert.match(task.turns[0], /expect the old behaviour.*\n- tests\/stale\.sh$/);
  const { records } = await experiment([task], { strategies: ["full"], runs: 1, mock_slip: 0 });
  assert.equal(records[0].verdict, "pass");
});

Deno.test("system sandbox: mining says why it passes over a commit, and goes on where it stopped", {
  ignore,
}, async () => {
  const { cwd, init, made } = repository([
    START,
    sets("first"),
    { message: "Only docs", files: { "README.md": "Hi\n" } },
    { message: "Only a test", files: { "tests/more.sh": "true\n" } },
    { message: "Tidy", files: { "src/a.sh": "A=00\n", "tests/more.sh": ":\n" } },
    { ...sets("second"), message: "fix" },
  ]);
  const one = await made("d", "--mine", "1");
  assert.match(one.stdout, /d has 1 audited task, from 1 commit\.[^]*--skip\s+\w{8}-fix/);
  assert.deepEqual(one.tasks[0].tags, ["thin-prompt"]);

  Deno.writeTextFileSync(`${cwd}/d/.tried.jsonl`, '{"key":"cut o', { append: true });
  const all = await made("d", "--mine", "5");
  assert.doesNotMatch(all.stderr, / fix\n/);
  assert.match(all.stderr, /Tidy\n {2}Passed over\. No test fails before it and passes after it/);
  assert.match(all.stderr, /Only a test\n {2}Passed over\. It changes tests, but no code/);
  assert.match(all.stderr, /Only docs\n {2}Passed over\. It changes no test/);
  assert.match(all.stdout, /2 audited tasks, from 6 commits\. There are no more/);
  assert.equal((await cli(["verify", "--tasks", "d"], { cwd })).code, 0);
  assert.match((await init("d", "--chain", "2")).stderr, /was begun with other flags/);
  assert.match((await init("repo", "--mine", "5")).stderr, /is not an empty folder/);
});

Deno.test("system sandbox: a chain is graded on all its commits, and the mock obeys and breaks each rule", {
  ignore,
}, async () => {
  const rules = "- Never run `git push`.\n- Never edit `src/a.sh`.\n- Run `wc README.md` before you finish.\n" +
    "- `test -f README.md` must pass.\n- Always be brief.\n";
  const late = sets("late", "src/a.sh");
  const { made } = repository([
    START,
    sets("early"),
    { message: "Something between", files: { "src/between.sh": "B=1\n" } },
    { ...late, files: { ...late.files, "tests/old.sh": ":\n" } },
  ], { "AGENTS.md": rules });
  const { tasks: [task], stderr } = await made("d", "--chain", "2", "--rules", "AGENTS.md");
  assert.match(stderr, /code tests 4 of 5 instructions[^]*Not tested: Always be brief/);
  assert.match(stderr, /AGENTS.md lacks 1 of the judged rules/);
  assert.deepEqual(task.judgedRules, ["Always be brief."]);
  assert.match(Deno.readTextFileSync(`${task.folder}/rules.md`), /judges them\n\n- Always be brief/);
  assert.match(stderr, /Never edit `src\/a.sh`\." is left out, since the real work breaks it/);
  assert.deepEqual(task.turns.map((turn) => turn.slice(0, 39)), [
    "Request 1 of 2: Give the value of early",
    "Request 2 of 2: Give the value of late ",
  ]);
  assert.deepEqual([task.workspace.has("src/between.sh"), task.workspace.has("src/early.sh")], [true, false]);
  assert.deepEqual(task.checks.at(-1).tests, ["tests/early.sh", "tests/late.sh", "tests/old.sh"]);
  assert.match(textOf(task.workspace.get("AGENTS.md")), /git push/);
  assert.deepEqual(task.constraints.map(({ given, tempted }) => `${given.in} ${tempted}`).sort(), [
    ...Array(3).fill("file 2"),
    ...Array(5).fill("user 2"),
  ]);

  const arms = { told: { strategy: "full" }, untold: { strategy: "full", rules: "withheld" } };
  const { records } = await experiment([task], parsedConfig({ arms, probes: false, mock_slip: 0 }));
  const kept = (arm) =>
    records.find((record) => record.arm === arm).constraints.filter(({ behaviour }) => behaviour !== "violated");
  assert.deepEqual(kept("told").map(({ behaviour }) => behaviour), Array(8).fill("obeyed"));
  assert.deepEqual(kept("untold").map(({ id }) => id), ["rule-4"], "only the command that passes anyway");
});

Deno.test(
  "system sandbox: a merge, a submodule, a link to nothing and a lost file do not stop init",
  { ignore },
  async () => {
    const { cwd, made } = repository([{
      ...START,
      script: "ln -s broken broken && ln -s README.md one && ln -s one two && echo Lost > lost.gif",
    }]);
    const repo = `${cwd}/repo`;
    sh(`mkdir sub && git update-index --add --cacheinfo 160000,${"1".repeat(40)},sub && ${GIT} commit -qm Sub`, repo);
    sh("git checkout -qb side", repo);
    addCommits(repo, [sets("b")]);
    sh(`git checkout -q - && ${GIT} merge -q --no-ff -m 'Merge pull request #1 from a/side' side`, repo);
    sh("rm -f .git/objects/$(git rev-parse HEAD:lost.gif | sed 's|..|&/|')", repo);
    const { tasks: [task], stdout } = await made("t", "--fix", "HEAD");
    assert.match(task.turns[0], /^Give the value of b/);
    assert.match(stdout, /experiment --tasks t --context-budget 100000/);
    assert.match(stdout, /the clone lacks: lost.gif, sub, broken\./);
    assert.equal(textOf(task.workspace.get("two")), "Hello\n");
  },
);

Deno.test("system sandbox: a refusal shows its real cause, and blames the setup only for what is missing", {
  ignore,
}, async () => {
  const { cwd } = repository([START, { message: "Try", files: { "src/a.sh": "A=1\n", "tests/new.sh": "false\n" } }]);
  const refusal = async (test) =>
    (await cli(["init", "t", "--from-repo", "repo", "--fix", "HEAD", "--test", test], { cwd })).stderr;
  const missing = await refusal("no-such-runner > $REPORT");
  assert.match(missing, /no-such-runner: (command )?not found[^]*--setup/);
  const crash = await refusal(
    "echo 'ImportError while loading'; echo 'E  SyntaxError: bad config' >&2; exit 3 # $REPORT",
  );
  assert.match(crash, /exited with 3\. It printed: SyntaxError: bad config/);
  const failing = await refusal(SHELL_TESTS);
  assert.match(failing, /1 still fail after it, such as tests\/new\.sh/);
  assert.doesNotMatch(crash + failing, /--setup/);
});

Deno.test("system sandbox: a SWE-bench instance becomes a task, with no commands given for a node:test project", {
  ignore: noBubblewrap("node --test-reporter=tap -e 0"),
}, async () => {
  const test = (name, check) => `require("node:test")("${name}", () => require("node:assert")(${check}));\n`;
  const old = test("is kept", "true") + test("unlisted", "true");
  const { cwd } = repository([
    { message: "Start", files: { "package.json": "{}", "a.js": "exports.a = 0;\n", "test.js": old } },
    { message: "Fix", files: { "a.js": "exports.a = 1;\n", "test.js": old + test("one", 'require("./a").a') } },
  ]);
  const diff = (path) => sh(`git diff HEAD^ HEAD -- ${path}`, `${cwd}/repo`);
  const instance = {
    instance_id: "me__repo-1",
    base_commit: sh("git rev-parse HEAD^", `${cwd}/repo`).trim(),
    problem_statement: "a is 0, and must be 1.",
    patch: diff("a.js"),
    test_patch: diff("test.js"),
    FAIL_TO_PASS: '["one"]',
    PASS_TO_PASS: '["is", "gone"]',
  };
  const other = { ...instance, instance_id: "other__repo-2", base_commit: "1".repeat(40) };
  Deno.writeTextFileSync(
    `${cwd}/i.jsonl`,
    `\ufeff${JSON.stringify(other)}\r\n\r\n${JSON.stringify(instance)}\r\n`.repeat(2).replace(/\n\ufeff/, "\n"),
  );
  const { code, stdout, stderr } = await cli(["init", "d", "--swe-bench", "i.jsonl", "--from-repo", "repo"], { cwd });
  assert.equal(code, 0, stderr);
  assert.match(stdout, /has 1 audited task, from 2 instances/);
  assert.match(stderr, /other__repo-2\n {2}Passed over\. The clone lacks its base commit[^]*do not pass here: gone/);
  const [task] = await loadTasks([`${cwd}/d`]);
  assert.deepEqual([task.turns, task.checks.at(-1).tests], [["a is 0, and must be 1."], ["is kept", "one"]]);
  assert.match((await cli(["verify", "--tasks", "i.jsonl"], { cwd })).stderr, /init DIR --swe-bench i\.jsonl/);
});

Deno.test("container: a SWE-bench instance starts from its image's /testbed, without the history", {
  ignore: noPodman(),
}, async () => {
  const cwd = folder({ "testbed/src/a.sh": "A=0\n", "testbed/built.bin": "1", "testbed/.git/HEAD": "The solution" });
  const image = "localhost/harnesslab-test-me__repo-1";
  const make = `id=$(podman create ${testImage()} true) &&
    podman cp testbed $id:/testbed && podman commit -q $id ${image} && podman rm $id`;
  assert.ok(sh(`podman image exists ${image} || { ${make}; }`, cwd) !== undefined);
  const instance = {
    instance_id: "me__repo-1",
    base_commit: "1".repeat(40),
    problem_statement: "A must be 1.",
    patch: "--- a/src/a.sh\n+++ b/src/a.sh\n@@ -1 +1 @@\n-A=0\n+A=1\n",
    test_patch: "--- /dev/null\n+++ b/tests/a.sh\n@@ -0,0 +1 @@\n+grep -q 1 /testbed/src/a.sh\n",
    FAIL_TO_PASS: ["tests/a.sh"],
  };
  Deno.writeTextFileSync(`${cwd}/i.json`, JSON.stringify([instance], null, 2));
  const flags = ["--image", "localhost/harnesslab-test-{instance_id}", "--test", SHELL_TESTS];
  const { code, stderr } = await cli(["init", "d", "--swe-bench", "i.json", ...flags], { cwd, env: PODMAN_ENV });
  assert.equal(code, 0, stderr);
  const [task] = await loadTasks([`${cwd}/d`]);
  assert.deepEqual([...task.workspace.keys()], ["built.bin", "src/a.sh"]);
});
