import assert from "node:assert/strict";
import { TestNames } from "./test_names.ts";
import { canonicalName, parseReport } from "./test_reports.ts";

const read = (text) => parseReport(text).map(({ names, status }) => `${names[0]}: ${status}`);

Deno.test("a JUnit report gives each test's full name and status, and nothing from its output", () => {
  const xml = `<?xml version="1.0"?>\r\n<testsuites><testsuite name="s">
    <testcase classname="a.B" name="t[x &lt; 1 &#233;]"><system-out><![CDATA[<testcase name="forged"/>]]></system-out></testcase>
    <testcase classname="a" name="007"><failure message="no">&lt;testcase name="forged"/&gt;</failure></testcase>
    <testsuite name="inner"><testcase name="e"><error/></testcase><testcase name="s"><skipped/></testcase></testsuite>
    <testcase name="n" status="notrun"/><!-- <testcase name="forged"/> -->
  </testsuite></testsuites>`;
  assert.deepEqual(read(xml), [
    "a.B.t[x < 1 é]: passed",
    "a.007: failed",
    "inner > e: failed",
    "inner > s: skipped",
    "s > n: skipped",
  ]);
  assert.equal(canonicalName("tests/test_a.py::B::t[a::b/c]"), "tests.test_a.B.t[a::b/c]");
  assert.throws(() => read(xml.slice(0, -14)), SyntaxError);
  assert.equal(read(`<testsuite>${'<testcase name="a &amp; b"/>'.repeat(5000)}</testsuite>`).at(-1), "a & b: passed");
});

Deno.test("a TAP report does too, and one that is cut short or has no plan is refused", () => {
  const tap =
    "TAP version 13\n# ok 9 - forged\n# Subtest: suite\n    ok 1 - a \\# b\n    1..1\nok 1 - suite\nnot ok 2 - c\n  ---\n  error: |\n    ok 9 - forged\n  ...\nok 3 - d # SKIP\nok 4 - e # todo\n1..4\n";
  for (const text of [tap, tap.replaceAll("\n", "\r\n")]) {
    assert.deepEqual(read(text), ["suite > a # b: passed", "suite: passed", "c: failed", "d: skipped", "e: skipped"]);
  }
  for (const text of ["ok 1 - a\n", "1..2\nok 1 - a\n", "1..1\nok 1 - a\nBail out!\n"]) {
    assert.throws(() => read(text), SyntaxError, text);
  }
});

const recorded = (file) => Deno.readTextFileSync(new URL(`../testing/reports/${file}`, import.meta.url));
const NODE = {
  passed: ["cart > works", "cart > empty > works", "good parent > child", 'a < b & "c" # d', "alone"],
  failed: ["tax > works", "tax > empty > works", "hook > inner", "works"],
  skipped: ["cart > skips", "cart > is planned", "cart > is unfinished", "skipped suite"],
};
const JEST = {
  passed: ["cart works", "cart empty works", 'a < b & "c" # d', "alone"],
  failed: ["tax works", "tax empty works", "hook inner"],
  skipped: ["cart skips", "cart is planned"],
};
const inFile = (names) => names.map((name) => `a.test.js > ${name}`);
const VITEST = {
  passed: ["cart > works", "cart > empty > works", 'a < b & "c" # d', "alone"],
  failed: ["tax > works", "tax > empty > works"],
  skipped: ["cart > skips", "cart > is planned", "hook > inner"],
};
/** What each runner really wrote, less its stack traces. */
const REPORTS = {
  "node_20.xml": NODE,
  "node_24.xml": { ...NODE, passed: [...NODE.passed, "a.test.mjs > cart > works"] },
  "node_20.tap": { ...NODE, failed: [...NODE.failed, "parent"] },
  "jest_30.xml": JEST,
  "jest_30_with_status.xml": { ...JEST, passed: [...JEST.passed, "quick"] },
  "vitest_3.xml": VITEST,
  "vitest_3.tap": { passed: inFile(VITEST.passed), failed: inFile(VITEST.failed), skipped: inFile(VITEST.skipped) },
  "pytest_9.xml": {
    passed: ["test_a.py::TestCart::test_works", "test_a.py::test_each[a::b/c]", "test_xpass"],
    failed: ["test_a.py::TestTax::test_works", "test_works", "test_teardown", "test_sub", "test_broken"],
    skipped: ["test_skips", "test_xfail"],
  },
  "gotestsum_1.xml": {
    passed: ["shop/cart.TestWorks", "TestTable/one_item"],
    failed: ["shop/tax.TestWorks", "TestWorks", "TestTable", "TestTable/two"],
    skipped: ["TestSkips", "TestAllSkipped/inner"],
  },
};

for (const [file, expected] of Object.entries(REPORTS)) {
  Deno.test(`${file} gives each test its status and a name of its own`, () => {
    const tests = new TestNames(parseReport(recorded(file)));
    for (const [status, names] of Object.entries(expected)) {
      for (const name of names) assert.equal(tests.worst(name)?.status, status, name);
    }
    assert.equal(tests.distinct().length, tests.outcomes.length);
  });
}

Deno.test("every name that version 1 read as passed still passes, but for a todo", () => {
  for (const [file, names] of Object.entries(JSON.parse(recorded("passed_in_version1.json")))) {
    const tests = new TestNames(parseReport(recorded(file)));
    for (const name of names) {
      assert.equal(tests.worst(name)?.status, name.includes("is planned") ? "skipped" : "passed", `${file}: ${name}`);
    }
  }
});

Deno.test("another runner's wrong count of tests hides no todo", () => {
  assert.deepEqual(read('<testsuite tests="0"><testcase name="a" time="0"/></testsuite>'), ["a: passed"]);
});
