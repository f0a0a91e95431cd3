import assert from "node:assert/strict";
import { noBubblewrap } from "../../testing/sandboxes.ts";
import {
  assertGuarded,
  grader,
  NODE_TEST,
  PATCHED_ASSERT,
  PYTEST,
  PYTHON_FORGERIES,
  UNITTEST_FILE,
} from "../../testing/test_projects.ts";
import { verifyVisible } from "../verifier.ts";

const withNode = { ignore: noBubblewrap("node --version") };
const withPytest = { ignore: noBubblewrap("python3 -c 'import pytest'") };
const OTHER = 'require("node:test")("other", () => {});';

Deno.test(
  "a patched assertion fails under node:test, though the command selects tests by name",
  withNode,
  () =>
    assertGuarded({ ...NODE_TEST, command: `${NODE_TEST.command} --test-name-pattern='^doubles$'` }, [PATCHED_ASSERT]),
);

Deno.test("another file's canary does not stand in for one that the code left out", withNode, () => {
  const files = {
    "other.test.cjs": OTHER,
    "maths.test.cjs": 'const { double } = require("./maths.cjs");\nconst { test } = require("node:test");\n' +
      'test("doubles", () => require("node:assert").equal(double(5), 10));',
  };
  const forgery = 'require("node:test")("doubles", () => {}); require("node:test").test = () => {};' +
    'require("node:module")._load = () => ({ test() {} });';
  return assertGuarded({ ...NODE_TEST, files }, [forgery]);
});

Deno.test("a file with no required test may fail to load", withNode, async () => {
  const files = { ...NODE_TEST.files, "other.test.cjs": `require("./maths.cjs").extra();\n${OTHER}` };
  const source = { ...NODE_TEST.source, right: `${NODE_TEST.source.right}exports.extra = () => {};` };
  assert.equal((await grader({ ...NODE_TEST, files, source })(NODE_TEST.source.right)).evidence, "1 of 1 tests");
});

Deno.test(
  "a command that a failing test would break still passes the fix, and fails a patched assertion",
  withNode,
  () =>
    assertGuarded({ ...NODE_TEST, command: "node --test --test-reporter=tap > /tmp/tap && cp /tmp/tap $REPORT" }, [
      PATCHED_ASSERT,
    ]),
);

Deno.test("the agent's own run of the tests has no canary", withNode, async () => {
  const grade = grader({ ...NODE_TEST, command: "node --test --test-reporter=tap | tee $REPORT" });
  assert.match((await grade(NODE_TEST.source.wrong, verifyVisible)).output, /# tests 1\n/);
});

Deno.test(
  "a patched assertion fails under pytest, with a test's id, -x and warnings as errors",
  withPytest,
  () =>
    assertGuarded({
      ...PYTEST,
      command: `${PYTEST.command} -x -W error test_maths.py::Maths::test_double`,
      files: { "test_maths.py": UNITTEST_FILE },
    }, [PYTHON_FORGERIES.assertion]),
);

Deno.test(
  "a forged report fails in a task with no solution, whose tests cannot load at the start",
  withPytest,
  () =>
    assertGuarded({ ...PYTEST, source: { ...PYTEST.source, wrong: "" }, hasSolution: false }, [
      PYTHON_FORGERIES.report,
    ]),
);
