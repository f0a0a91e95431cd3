import assert from "node:assert/strict";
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
