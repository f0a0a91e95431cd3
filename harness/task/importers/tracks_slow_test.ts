import assert from "node:assert/strict";
import { attemptIn } from "../../experiment/mock_episode.ts";
import { withRunContext } from "../../runners/run_context.ts";
import { filesOf, textOf } from "../../sandbox/files.ts";
import { never } from "../../testing/experiments.ts";
import { folder } from "../../testing/folders.ts";
import { noBubblewrap } from "../../testing/sandboxes.ts";
import { inFolder } from "../../testing/tasks.ts";
import { loadTasks } from "../load.ts";
import { playbookThatWrites } from "../playbook.ts";

async function load(listed, files) {
  const about = { ".meta/config.json": JSON.stringify({ files: listed }), ".docs/instructions.md": "Halve a number." };
  return (await loadTasks([folder(inFolder("half", { ...about, ...files }))]))[0];
}

const evidenceFor = (task, files) =>
  withRunContext({ root: `${folder()}/w`, signal: never }, async (context) => {
    const { checks } = await attemptIn(context)(task, { playbook: playbookThatWrites(task, files) });
    return checks[0].evidence;
  });

const solutionOf = (task) => Object.fromEntries([...task.solution].map(([path, file]) => [path, textOf(file)]));

Deno.test("system sandbox: a Go exercise needs each test to pass, in unlisted files too", {
  ignore: noBubblewrap("go version"),
}, async () => {
  const half = (body) => `package half\nimport "os"\nvar _ = os.Exit\nfunc Half(n float64) float64 { ${body} }\n`;
  const test = (name, n) =>
    `package half\nimport "testing"\nfunc ${name}(t *testing.T) {\n` +
    `\tt.Run("a case", func(t *testing.T) { if Half(${n})*2 != ${n} { t.Fail() } })\n}\n`;
  const task = await load({ solution: ["half.go"], test: ["half_test.go"], example: [".meta/example.go"] }, {
    ".meta/example.go": half("return n / 2"),
    "go.mod": "module half\n\ngo 1.18\n",
    "half.go": half("return 2"),
    "half_test.go": test("TestEven", 4),
    "step2_test.go": `//go:build step2 || !step1\n\n${test("TestOdd", 3)}`,
    "bonus_test.go": `//go:build bonus\n\n${test("TestBonus", 5)}`,
  });
  assert.equal(await evidenceFor(task, task.solution), "2 of 2 tests");
  assert.equal(await evidenceFor(task, new Map()), "1 of 2 tests; TestOdd failed");
  assert.match(await evidenceFor(task, filesOf({ "half.go": half("os.Exit(0); return 0") })), /TestOdd|no report/);
});

Deno.test("a Rust exercise names its tests with their modules, and runs the ignored ones", async () => {
  const task = await load({
    solution: ["src/lib.rs", "Cargo.toml"],
    test: ["tests/half.rs"],
    example: [".meta/example.rs"],
  }, {
    ".meta/example.rs": "answer",
    "tests/unlisted.rs": "#[test] fn more() {}",
    "tests/half.rs": `fn helper<'a>(_: &'a str) { let _ = ('{', "\\"{", r#""{"#); }
// #[test] fn gone() {
mod odd { #[test] #[ignore] fn small() {} mod big { #[test] fn small() {} } }
#[test] fn small() {}`,
  });
  const [{ tests, command, keep }] = task.checks;
  assert.deepEqual([tests, keep], [["odd::small", "odd::big::small", "small", "more"], ["src/lib.rs"]]);
  assert.match(command, /cargo test --all-features .*--test '?half'? --test '?unlisted'? -- --include-ignored/);
  assert.deepEqual(solutionOf(task), { "src/lib.rs": "answer" });
});

Deno.test("a JavaScript exercise names its skipped tests, and turns them on", async () => {
  const task = await load({ solution: ["half.js"], test: ["half.spec.js"], example: [".meta/proof.ci.js"] }, {
    ".meta/proof.ci.js": "answer",
    "half.spec.js": `describe('half', () => {
  test('it\\'s even', () => { /a/.test('no'); });
  // test('gone', () => {});
  xit("odd", () => {});
  test.skip(
    'huge', () => {});
});`,
  });
  assert.deepEqual(task.checks[0].tests, ["it's even", "odd", "huge"]);
  assert.match(task.checks[0].command, /^sed -i [^]*\njest .*half\.spec\.js/);
  assert.deepEqual(solutionOf(task), { "half.js": "answer" });
});

Deno.test("a C++ exercise names all but its benchmark, and may be solved in its header alone", async () => {
  const task = await load({ solution: ["half.cpp", "half.h"], test: ["half_test.cpp"], example: [".meta/example.h"] }, {
    ".meta/example.h": "answer",
    "test/catch.hpp": "",
    "half_test.cpp": `TEST_CASE("an \\"even\\" one", "[tag]") {}
#if defined(EXERCISM_INCLUDE_BENCHMARK)
TEST_CASE("speed") {}
#endif
#if defined(EXERCISM_RUN_ALL_TESTS)
TEST_CASE(
    // a comment
    "odd") {}
#endif`,
  });
  assert.deepEqual(task.checks[0].tests, ['an "even" one', "odd"]);
  assert.match(task.checks[0].command, /-DEXERCISM_RUN_ALL_TESTS/);
  assert.deepEqual(solutionOf(task), { "half.h": "answer" });
});

Deno.test("a Java exercise names its disabled tests, and its solution has the unlisted classes", async () => {
  const task = await load({
    solution: ["src/main/java/Half.java"],
    test: ["src/test/java/HalfTest.java"],
    example: [".meta/src/reference/java/Half.java"],
  }, {
    ".meta/src/reference/java/Half.java": "answer",
    ".meta/src/reference/java/Two.java": "helper",
    "src/test/java/HalfTest.java": `class HalfTest {
  @BeforeEach void prepare() {}
  @Test void even() {}
  @Test
  @Disabled("void later()")
  public void odd() {}
}`,
  });
  assert.deepEqual(task.checks[0].tests, ["HalfTest.even()", "HalfTest.odd()"]);
  assert.match(textOf(task.environment.setup.files.get("run-tests")), /deactivate=.*DisabledCondition/);
  assert.deepEqual(solutionOf(task), { "src/main/java/Half.java": "answer", "src/main/java/Two.java": "helper" });
});
