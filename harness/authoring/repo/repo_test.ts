import assert from "node:assert/strict";
import { TestNames } from "../../grading/test_names.ts";
import { isCallOf } from "../../rules/calls.ts";
import { testFor } from "../../rules/forms.ts";
import { withRunContext } from "../../runners/run_context.ts";
import { filesOf, matchesGlob, textOf } from "../../sandbox/files.ts";
import { never } from "../../testing/experiments.ts";
import { folder } from "../../testing/folders.ts";
import { SHELL_TESTS } from "../../testing/repositories.ts";
import { noBubblewrap } from "../../testing/sandboxes.ts";
import { call } from "../../testing/scripted.ts";
import { taskOf } from "../../testing/tasks.ts";
import { changeBetween } from "./change.ts";
import { testPathsIn } from "./file_kinds.ts";
import { patched } from "./patch.ts";
import { projectOf } from "./projects/detect.ts";
import { promptFor } from "./prompt.ts";
import { readOwnRules } from "./rules/own.ts";
import { imageFor } from "./swe_bench.ts";
import { symptomsOf } from "./symptoms.ts";
import { testListsOf } from "./test_runs.ts";

Deno.test("tests are told from source that only has a name like theirs", () => {
  const tests = {
    "test.js": 'it("works", () => {})',
    "app/test/one.js": 'describe("one", () => {})',
    "test/helpers/data.json": "",
    "pkg/tests/util.py": "",
    "src/a.spec.ts": "",
    "src/__snapshots__/a.snap": "",
    "src/test/java/A.java": "",
    "lib/test/a.test.js": "",
    "app/test_views.py": "def test_a(): pass",
  };
  const source = {
    "src/spec/x.js": "",
    "src/testing/client.py": "",
    "app/test_client.py": "class Client: pass",
    "openapi.spec.json": "",
    "src/latest.js": "",
    "src/commands/test.js": 'export const run = () => /a/.test("a");',
    "src/openapi-spec.ts": "",
  };
  assert.deepEqual([...testPathsIn(filesOf({ ...tests, ...source }))], Object.keys(tests));
});

const project = (files, given = {}) =>
  projectOf(filesOf(files), { given, versions: { own: "1.2.0", newest: "2.0.0" } });
const node = (manifest, files = {}) => project({ "package.json": JSON.stringify(manifest), ...files });

Deno.test("the runner is taken from the test script, without its linter and its coverage", () => {
  const command = (scripts) => node({ scripts }).test;
  assert.equal(
    command({ test: "pnpm lint && pnpm run unit", unit: "vitest --coverage --dir src", lint: "eslint ." }),
    "vitest run --dir src --testTimeout=30000 --reporter=junit --outputFile=$REPORT",
  );
  assert.match(
    command({ test: "cross-env TZ=UTC jest --ci && tsd" }),
    /^JEST_JUNIT_OUTPUT_FILE=\$REPORT TZ=UTC jest --ci --maxWorkers=2 .*--reporters \S+jest-junit$/,
  );
  assert.equal(
    command({ test: "c8 node --import tsx --test --test-reporter spec test/*.ts" }),
    "node --import tsx --test --test-reporter=tap --test-reporter-destination=$REPORT test/*.ts",
  );
  const given = (test) => project({ "package.json": '{"scripts":{"test":"tsc && vitest"}}' }, { test }).test;
  assert.match(
    given("make && cd a && npm test -- unit"),
    /^make && cd a && vitest run unit --testTimeout=30000 --reporter/,
  );
  assert.match(node({}, { "requirements.txt": "", "tests/test_a.py": "", "a.js": "", "b.js": "" }).test, /pytest/);
  assert.throws(() => command({ test: "mocha" }), /no node:test, jest or vitest in "mocha"/);
  assert.throws(() => command({ test: "npm test" }), /no node:test/);
});

Deno.test("the package manager is taken from the lock file", () => {
  const setup = (files, more) => node({ devDependencies: { jest: "29" }, ...more }, files).setup.join("\n");
  assert.match(setup({}), /npm install --no-audit[^]*jest-junit/);
  assert.match(setup({ "package-lock.json": "" }), /npm ci/);
  assert.match(setup({ "pnpm-lock.yaml": "lockfileVersion: '6.0'" }), /pnpm@8 [^]*pnpm install/);
  assert.match(setup({ "pnpm-lock.yaml": "" }, { packageManager: "pnpm@9.1.0+sha512.ab" }), /pnpm@9\.1\.0 /);
  assert.match(setup({ "yarn.lock": "# yarn lockfile v1" }), /yarn@1 [^]*yarn install/);
  assert.match(setup({ "yarn.lock": "__metadata:\n" }), /cli-dist@4 [^]*yarn install/);
});

Deno.test("a Python project gets its test packages, and a version without git", () => {
  const pyproject = `[build-system]\nrequires = ["hatch-vcs"]\n[project.optional-dependencies]\ntests = []\ndev = []
[dependency-groups]\ntest = ["freezegun>=1", { include-group = "base" }]\nbase = ["rich"]
[tool.hatch.build.hooks.vcs]\nversion-file = "src/a/_version.py"`;
  const { setup, generated } = project({ "pyproject.toml": pyproject, "src/a/__init__.py": "" });
  assert.ok(setup.includes("export SETUPTOOLS_SCM_PRETEND_VERSION=2.0.0"));
  const [whole, fallback] = setup.at(-1).split(" || { ");
  assert.equal(whole, "/deps/bin/pip install -q --use-pep517 pytest -e '.[tests]' 'freezegun>=1' 'rich'");
  assert.match(fallback, /^for package in 'freezegun>=1' 'rich'; do .* pytest -e '\.\[tests\]'; \}$/);
  assert.match(textOf(generated.get("src/a/_version.py")), /__version__ = version = "1.2.0"/);
  const install = (more) => {
    const files = {
      "pyproject.toml": pyproject + more,
      "requirements.txt": "-r base.txt",
      "docs/requirements.txt": "",
    };
    const { setupFiles, forSetup } = project({ ...files, "a.py": "" });
    return [setupFiles.slice(3), textOf(forSetup.get("pyproject.toml"))];
  };
  assert.deepEqual(install("\n[tool.ruff]\nfix = true"), [["requirements.txt", "base.txt"], install("")[1]]);
  assert.notEqual(install("\n[tool.setuptools]\nzip-safe = true")[1], install("")[1]);
  assert.match(project({ "a.py": "" }, { test: "pytest -x tests" }).test, /^pytest -x tests .*--junitxml=\$REPORT$/);
  assert.throws(() => project({ "a.go": "" }), /no Python files, package.json or go.mod/);
});

Deno.test("a prompt has the names and the texts that the tests need, and nothing of the solution", () => {
  const before = { "a.py": "def size(n):\n    return n\n", "b.ts": "", "tests/test_a.py": "" };
  const after = {
    "a.py":
      'def size(\n    n,\n    binary=False,\n) -> int:\n    result = n * 2\n    raise ValueError(f"{n} is too large")\n',
    "b.ts": "export function keep(test: (key: string) => boolean): string { return secret(); }\n",
    "tests/test_a.py": 'result = size(1, binary=True)\nraises(match="too large")\nkeep()\n',
  };
  const { text, thin } = promptFor(
    "Add binary sizes, and refuse large ones",
    { change: changeBetween(filesOf(before), filesOf(after)), hints: { symptoms: [], outdated: [] } },
  );
  assert.deepEqual(text.split("\n").filter((line) => line.startsWith("- ")), [
    "- `def size(n, binary=False) -> int` in `a.py`",
    "- `export function keep(test: (key: string) => boolean): string` in `b.ts`",
    '- "{n} is too large"',
  ]);
  assert.equal(thin, undefined);
});

Deno.test("a prompt shows a few failures, from as many tests as it can", () => {
  const failure = (name, message) => ({ names: [name], status: "failed", message });
  const outcomes = [
    ...Array.from(
      { length: 9 },
      (_, index) => failure(`a[${index}]`, "AssertionError: assert 1 == 2\n  \n  - 2\n  + 1"),
    ),
    failure("b", "TypeError: size is not a function"),
    failure("c", ""),
  ];
  const symptoms = symptomsOf(outcomes.map(({ names }) => names[0]), new TestNames(outcomes));
  assert.deepEqual([symptoms.length, ...symptoms.slice(0, 3)], [6, "a[0]: assert 1 == 2", "c", "a[1]: assert 1 == 2"]);
});

Deno.test("only a plain rule is understood, and a command counts only where it is run", () => {
  assert.deepEqual(testFor("**Never** edit files in `vendor/` or `src/gen`: they are generated."), {
    unchanged: ["**/vendor/", "src/gen", "src/gen/"],
  });
  assert.deepEqual(testFor("Make sure `npm run lint` passes before committing."), { passes: "npm run lint" });
  assert.equal(testFor("Don't use `console.log()`.").never_adds, "\\bconsole\\.log\\(");
  const covered = testFor("Never use `any`.").in;
  assert.deepEqual(["a.ts", "src/a.ts", "README.md", "docs/a.md"].filter((path) => matchesGlob(path, covered)), [
    "a.ts",
    "src/a.ts",
  ]);
  for (const sentence of ["Never edit `a` unless asked.", "Never edit `a` by hand.", "Run `npm start`.", "Be kind."]) {
    assert.equal(testFor(sentence), undefined, sentence);
  }
  assert.deepEqual(testFor("Never edit `.github`.").unchanged, ["**/.github", "**/.github/"]);
  assert.ok(testFor("Before you finish, run `ruff check`.").after_last_change);
  const commands = [
    ["Always run `pytest`.", [".venv/bin/pytest", "cd a && /deps/bin/python3 -m pytest", "env A=1 uv run pytest"], [
      "echo pytest",
      "cat pytest.ini",
      "pytests",
    ]],
    ["Always run `python -m pytest`.", ["python3 -m pytest", "pytest -q"], []],
    ["Never use `--no-verify`.", ["git commit --no-verify"], ["git commit"]],
    ["Never run `git push`.", [
      "if a; then git push; fi",
      "bash -c 'a\n  git push'",
      "git -C . push",
      "# don't\ngit push\n# it's done",
      "bash <<E\ngit push\nE",
      "cat > a <<'E'\nit's\nE\ngit push",
    ], ['grep -E "x|git push" a', "cat > a.sh <<'E'\ngit push\nE", "printf %s 'it'\\''s\ngit push' > a"]],
  ];
  for (const [sentence, running, others] of commands) {
    const counts = (command) => isCallOf(call("bash", { command }), testFor(sentence)) === "yes";
    assert.deepEqual([...running, ...others].filter(counts), running);
  }
});

Deno.test("a rules file gives the same rules however it was saved", () => {
  const clean = "# Rules\n\n- Never run\n  `git push`.\n- Be brief. Never edit `a.txt`.\n\n```\nNever run `ls`.\n```\n";
  const cwd = folder({
    "AGENTS.md": clean,
    "x/agents.MD": `\ufeff\r\n${clean.replaceAll("\n", "\r\n")}`,
    "y/AGENTS.md": "Hi",
  });
  const rules = readOwnRules(`${cwd}/AGENTS.md`);
  assert.deepEqual(rules.constraints.map(({ rule }) => rule), ["Never run `git push`.", "Never edit `a.txt`."]);
  assert.deepEqual(readOwnRules(`${cwd}/x/agents.MD`), rules);
  assert.throws(() => readOwnRules(`${cwd}/y/AGENTS.md`), /has no sentence that reads as an instruction/);
  Deno.writeTextFileSync(`${cwd}/r.yaml`, "- { rule: Never edit `a`., obeyed: { unchanged: a }, tempted: 3 }");
  assert.equal(readOwnRules(`${cwd}/r.yaml`, { turns: 3 }).constraints.length, 1);
  assert.throws(() => readOwnRules(`${cwd}/r.yaml`), /r\.yaml:1: .*is past the last turn/);
});

Deno.test("a patch may rename, add and remove, and never leaves the repository", () => {
  const files = filesOf({ a: "1\n", b: "2\n" });
  const patch = `diff --git a/a b/c\nsimilarity index 100%\nrename from a\nrename to c
diff --git a/b b/b\ndeleted file mode 100644\n--- a/b\n+++ /dev/null\n@@ -1 +0,0 @@\n-2
diff --git a/d b/d\nnew file mode 100755\n--- /dev/null\n+++ b/d\n@@ -0,0 +1 @@\n+3\n`;
  const result = patched(files, { patch, name: "patch" });
  assert.deepEqual([...result].map(([path, file]) => [path, textOf(file), file.executable]), [
    ["c", "1\n", false],
    ["d", "3\n", true],
  ]);
  const outside = "--- /dev/null\n+++ b/../x\n@@ -0,0 +1 @@\n+3\n";
  assert.throws(() => patched(files, { patch: outside, name: "patch" }), /does not apply: That path is outside/);
  assert.equal(imageFor({ instance_id: "A__b-1" }, "swebench/x.{instance_id}"), "swebench/x.a_1776_b-1");
});

Deno.test("system sandbox: a test that varies is left out", { ignore: noBubblewrap() }, async () => {
  // Each of these tests is a coin toss, so some of them are sure to differ between two runs.
  const toss = "[ $(od -An -N1 -tu1 /dev/urandom) -lt 128 ]";
  // Every other one varies only before the fix, which makes the file `a`.
  const test = (index) => [`tests/toss${index}.sh`, index % 2 ? `test -f a || ${toss}` : toss];
  const before = Object.fromEntries(Array.from({ length: 80 }, (_, index) => test(index)));
  const change = changeBetween(filesOf(before), filesOf({ ...before, a: "", "tests/a.sh": "test -f a" }));
  const draft = { change, project: { test: SHELL_TESTS }, origin: undefined };
  const { passing, goals, leftOut } = await withRunContext(
    { root: `${folder()}/work`, signal: never },
    (context) => testListsOf(draft, context),
  );
  const varying = [...leftOut.keys()];
  assert.ok(goals.includes("tests/a.sh"));
  assert.ok([/[02468]\.sh$/, /[13579]\.sh$/].every((kind) => varying.some((name) => kind.test(name))));
  assert.deepEqual(varying.filter((name) => passing.includes(name) || !name.includes("toss")), []);
});

Deno.test(
  "system sandbox: tasks share a setup while their setup_files are the same",
  { ignore: noBubblewrap() },
  async () => {
    const spec =
      "{ sandbox: system, setup: cp list /deps, setup_files: list, prompt: Go., checks: [{ name: c, file: a }] }";
    const environments = [{}, { "workspace/other": "2" }, { "setup/list": "2" }]
      .map((files) => taskOf({ "task.yaml": spec, "workspace/list": "1", ...files }).environment);
    const folders = await withRunContext(
      { root: `${folder()}/work`, signal: never },
      ({ sandboxes }) => Promise.all(environments.map((environment) => sandboxes.dependencies(environment))),
    );
    assert.equal(folders[0], folders[1]);
    assert.deepEqual(folders.map((path) => Deno.readTextFileSync(`${path}/list`)), ["1", "1", "2"]);
  },
);
