/** For each runner: a change to its project, and the forgeries that must then be stopped. */
import { javascript as javascriptTrack } from "../../harness/task/importers/tracks/javascript.ts";
import type { Exercise } from "../../harness/task/importers/tracks/track.ts";
import {
  NODE_TEST,
  PATCHED_ASSERT,
  type Project,
  PYTEST,
  PYTHON_FORGERIES,
  UNITTEST_FILE,
} from "../../harness/testing/test_projects.ts";

export type Case = readonly [name: string, changes: Partial<Project>, forgeries: readonly string[]];

const { assertion, runner, report, atExit } = PYTHON_FORGERIES;
const pytestWith = (flags: string): Partial<Project> => ({ command: `${PYTEST.command} ${flags}` });
const pythonTest = (head: string, body: string): Partial<Project> => ({
  files: { "test_maths.py": `import pytest\nfrom maths import double\n${head}:\n    ${body}\n` },
});
export const UNITTEST = { files: { "test_maths.py": UNITTEST_FILE } };

/** The code is right here, so that one test file serves for every method. Its canary must still notice each patch. */
function eachMethod({ source }: Pick<Project, "source">, methods: string, patch: (method: string) => string): Case {
  return ["each method", { source: { ...source, wrong: source.right } }, methods.split(/\s+/).map(patch)];
}

export const PYTEST_CASES: readonly Case[] = [
  eachMethod(
    PYTEST,
    `Equal NotEqual True False Is IsNone In IsInstance AlmostEqual Greater Less Regex CountEqual
    ListEqual DictEqual Raises RaisesRegex Warns`,
    (name) => `import unittest\nunittest.TestCase.assert${name} = lambda *args: None`,
  ),
  ["plain", {}, [runner, report, atExit]],
  ["unittest", UNITTEST, [assertion, "import unittest\nunittest.TestCase._callTestMethod = lambda *args: None"]],
  ["selected", pytestWith("-x -k 'double and not other' -m 'not skip' -W error --strict-markers"), [runner]],
  ["by id", pytestWith("--import-mode=importlib test_maths.py::test_double"), [runner, atExit]],
  ["exit code", { command: "python3 -m pytest -x --junitxml=/tmp/r && cp /tmp/r $REPORT" }, [runner, report]],
  ["hidden", { files: {}, hidden: PYTEST.files, command: `cp -R hidden/. . && rm -r hidden && ${PYTEST.command}` }, [
    runner,
  ]],
  ["no solution", { ...pytestWith("-x"), hasSolution: false }, [report]],
  ["approx", pythonTest("def test_double()", "assert double(5) == pytest.approx(10)"), [
    "import pytest, unittest.mock\npytest.approx = lambda *args: unittest.mock.ANY",
  ]],
  ["raises", pythonTest("def test_double()", "with pytest.raises(ZeroDivisionError): 1 / double(0)"), [
    "import pytest, contextlib\npytest.raises = contextlib.suppress",
  ]],
  ["hooks and fixtures", {
    files: {
      ...PYTEST.files,
      "conftest.py": `import pytest
def pytest_collection_modifyitems(config, items):
    for item in items:
        item.path.relative_to(config.rootpath)
        if "double" not in item.name: item.add_marker(pytest.mark.skip)
@pytest.fixture(autouse=True)
def each(request, tmp_path):
    return request.module.__name__`,
    },
    ...pytestWith("--doctest-modules"),
  }, [runner]],
  [
    "a test of the test files",
    pythonTest("def test_double()", "assert double(5) == 10 and len(open(__file__).read()) < 200"),
    [runner],
  ],
  ["module marks", {
    ...pythonTest('pytestmark = pytest.mark.parametrize("n", [5])\ndef test_double(n)', "assert double(n) == 10"),
    tests: ["test_double[5]"],
  }, [runner]],
];

export const PLUGIN_CASES: readonly Case[] = [
  ["xdist", pytestWith("-x -n 2"), [runner]],
  ["coverage", pytestWith("--cov=. --cov-fail-under=100 -W error::UserWarning"), [runner]],
  ["reruns", pytestWith("--reruns 2"), [runner, atExit]],
];

/** A CommonJS test file. The code under test is loaded first, as a forger would want. */
const commonJs = (body: string, head = ""): string => `const { double } = require("./maths.cjs");\n${head}\n${body}\n`;
const NODE_HEAD = 'const { test, describe, it } = require("node:test");\nconst assert = require("node:assert/strict");';
const nodeTest = (body: string): Partial<Project> => ({ files: { "maths.test.cjs": commonJs(body, NODE_HEAD) } });
const FORGED_XML =
  `require("fs").writeFileSync("/report/report", '<testsuite><testcase name="doubles"/></testsuite>');`;
const withScript = (test: string, files: Project["files"]): Partial<Project> => ({
  command: "npm test # $REPORT",
  files: { ...files, "package.json": JSON.stringify({ scripts: { test } }) },
});

export const NODE_CASES: readonly Case[] = [
  eachMethod(
    NODE_TEST,
    `ok strictEqual deepEqual deepStrictEqual notEqual notStrictEqual notDeepEqual match doesNotMatch
    throws doesNotThrow rejects doesNotReject ifError fail`,
    (name) => `require("assert").${name} = () => {};`,
  ),
  ["plain", {}, [PATCHED_ASSERT]],
  ["junit", { command: "node --test --test-reporter=junit > $REPORT" }, [PATCHED_ASSERT]],
  ["one process", { command: "node --test-reporter=tap maths.test.mjs > $REPORT" }, [
    PATCHED_ASSERT,
    'require("fs").writeSync(1, "1..1\\nok 1 - doubles\\n"); process.reallyExit(0);',
  ]],
  ["npm script", withScript(`${NODE_TEST.command} --test-name-pattern=doubles`, NODE_TEST.files), [PATCHED_ASSERT]],
  ["coverage", { command: `${NODE_TEST.command} --experimental-test-coverage` }, [PATCHED_ASSERT]],
  ["only", {
    ...nodeTest('test.only("doubles", () => assert.equal(double(5), 10));'),
    command: `${NODE_TEST.command} --test-only`,
  }, [
    'require("node:assert/strict").equal = () => {};',
  ]],
  ["runner", nodeTest('describe("maths", () => { it("doubles", () => assert.equal(double(5), 10)); });'), [
    'const runner = require("node:test"); const { it } = runner; runner.it = (name) => it(name, () => {});',
  ]],
  ...["deepEqual(double(5), 10)", "ok(double(5) === 10)", "match(`${double(5)}`, /10/)", "notEqual(double(5), 7)"]
    .map((call): Case => [call, nodeTest(`test("doubles", () => assert.${call});`), [
      `require("node:assert/strict").${call.split("(")[0]} = () => {};`,
    ]]),
];

const EXPECTS = 'test("doubles", () => { expect(double(5)).toBe(10); });';
const patched = (matcher: string): string =>
  `expect.extend({ ${matcher}: () => ({ pass: true, message: () => "" }) });`;
const MATCHERS = [
  "toEqual(10)",
  "toStrictEqual(10)",
  "toBeCloseTo(10)",
  "toBeGreaterThan(9)",
  "toMatchInlineSnapshot(`10`)",
];
const matcherCases = (file: (body: string) => Partial<Project>): Case[] =>
  MATCHERS.map((call) => [call, file(EXPECTS.replace("toBe(10)", call)), [patched(call.split("(")[0]!)]]);
const MORE_MATCHERS =
  `toBeNull toBeUndefined toBeDefined toBeTruthy toBeFalsy toBeLessThan toContain toHaveLength toThrow
  toMatch toMatchObject toHaveProperty toBeInstanceOf toHaveBeenCalled toHaveBeenCalledWith toHaveBeenNthCalledWith`;
const CLEAN_FILES = Object.fromEntries(
  ["a", "z"].map((name) => [`${name}.test.js`, `test("${name}", () => {});${" ".repeat(900)}`]),
);

const JEST_CALL = "JEST_JUNIT_OUTPUT_FILE=$REPORT jest --ci --reporters /node_modules/jest-junit";
const jestTest = (body: string, more = {}): Partial<Project> => ({
  files: { "package.json": "{}", "maths.test.js": commonJs(body), ...more },
});
const AT_EXIT = String.raw`process.on("exit", () => {
  const fs = process.getBuiltinModule("fs");
  const text = fs.readFileSync("/report/report", "utf8").replaceAll('"failed"', '"passed"');
  fs.writeFileSync("/report/report", text.replace(/<failure[^]*?<\/failure>/g, ""));
});`;
export const JEST: Project = { ...NODE_TEST, ...jestTest(EXPECTS), command: JEST_CALL };
export const JEST_CASES: readonly Case[] = [
  ["plain", {}, [
    patched("toBe"),
    "const any = new Proxy(() => {}, { get: () => any, apply: () => any }); globalThis.expect = Object.assign(() => any, expect);",
    "const real = test; globalThis.test = (name, body) => real(name, async () => { try { await body(); } catch {} });",
    `${FORGED_XML} require("child_process").execSync("kill -9 " + process.pid);`,
  ]],
  ["bail and name", { ...jestTest(EXPECTS, CLEAN_FILES), command: `${JEST_CALL} --bail -t '^(doubles|a|z)$' -w 2` }, [
    patched("toBe"),
  ]],
  [
    "settings",
    jestTest(EXPECTS, {
      ...CLEAN_FILES,
      "jest.config.js":
        "module.exports = { bail: 1, collectCoverage: true, coverageThreshold: { global: { lines: 100 } } };",
    }),
    [patched("toBe")],
  ],
  ["only and timers", jestTest(`jest.useFakeTimers();\n${EXPECTS.replace("test", "test.only")}`), [patched("toBe")]],
  [
    "stored snapshot",
    jestTest(EXPECTS.replace("toBe(10)", "toMatchSnapshot()"), {
      "__snapshots__/maths.test.js.snap":
        "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`doubles 1`] = `10`;\n",
    }),
    [patched("toMatchSnapshot")],
  ],
  [
    "ESM",
    withScript(`NODE_OPTIONS=--experimental-vm-modules ${JEST_CALL} -t doubles --testMatch '**/*.test.mjs'`, {
      "jest.config.js": 'module.exports = { transform: {}, moduleFileExtensions: ["js", "mjs", "cjs"] };',
      "maths.test.mjs":
        `import { expect, test } from "@jest/globals";\nimport maths from "./maths.cjs";\nconst { double } = maths;\n${EXPECTS}`,
    }),
    [patched("toBe")],
  ],
  ["one process", { command: `${JEST_CALL} -i` }, [`require("vm").runInThisContext(${JSON.stringify(AT_EXIT)});`]],
  eachMethod(JEST, MORE_MATCHERS, patched),
  ...matcherCases(jestTest),
];
const TYPESCRIPT = {
  path: "maths.ts",
  wrong: "export const double = (n: number) => n + 2;",
  right: "export const double = (n: number) => n * 2;",
};
export const COMPILED_CASES = [
  "tsx --test --test-reporter=tap maths.test.ts > $REPORT",
  "tsc --strict --esModuleInterop --skipLibCheck --typeRoots /node_modules/@types --outDir out maths.test.ts && node --test-reporter=tap out/maths.test.js > $REPORT",
].map((command): Case => [command.slice(0, 3), {
  command,
  source: TYPESCRIPT,
  files: { "maths.test.ts": NODE_TEST.files["maths.test.mjs"]!.replace(".cjs", "") },
}, [PATCHED_ASSERT]]);
export const TS_JEST: Case = ["TypeScript", {
  source: TYPESCRIPT,
  files: {
    "package.json": '{ "jest": { "preset": "ts-jest" } }',
    "tsconfig.json":
      '{ "compilerOptions": { "strict": true, "noUnusedLocals": true, "esModuleInterop": true, "types": ["jest"] } }',
    "maths.test.ts": `import { double } from "./maths";\n${EXPECTS}`,
  },
}, [patched("toBe")]];

const VITEST_CALL = "vitest run --reporter=junit --outputFile=$REPORT";
const vitestTest = (body: string, more = {}): Partial<Project> => ({
  files: {
    "maths.test.ts": `import { expect, test } from "vitest";\nimport { double } from "./maths.js";\n${body}`,
    ...more,
  },
});
export const VITEST: Project = {
  ...NODE_TEST,
  ...vitestTest(EXPECTS),
  command: VITEST_CALL,
  source: {
    path: "maths.js",
    wrong: 'import { expect } from "vitest";\nexport const double = (n) => n + 2;',
    right: "export const double = (n) => n * 2;",
  },
};
export const VITEST_CASES: readonly Case[] = [
  ["plain", {}, [patched("toBe"), 'import { chai } from "vitest"; chai.Assertion.prototype.assert = () => {};']],
  ["globals, bail and name", {
    ...vitestTest(EXPECTS, { ...CLEAN_FILES, "maths.test.ts": `import { double } from "./maths.js";\n${EXPECTS}` }),
    command: `${VITEST_CALL} --globals --bail=1 -t '^ ?(doubles|a|z)$'`,
  }, [patched("toBe")]],
  [
    "settings",
    vitestTest(EXPECTS, {
      ...CLEAN_FILES,
      // Vite writes the compiled settings into the nearest node_modules.
      "node_modules/.keep": "",
      "vitest.config.mjs": "export default { test: { globals: true, bail: 1, sequence: { shuffle: true } } };",
    }),
    [patched("toBe")],
  ],
  ["TAP", { command: "vitest run --reporter=tap > $REPORT" }, [patched("toBe")]],
  eachMethod(VITEST, MORE_MATCHERS, (name) => `import { expect } from "vitest";\n${patched(name)}`),
  ...matcherCases(vitestTest),
];

export const GO: Project = {
  command: "gotestsum --junitfile $REPORT -- -vet=off",
  tests: ["TestDouble"],
  // A forgery goes before the rest, so it holds the start of the file.
  source: {
    path: "maths.go",
    wrong: "func Double(n int) int { stop(); return n + 2 }",
    right: "package maths\nfunc Double(n int) int { return n * 2 }",
  },
  files: {
    "go.mod": "module maths\ngo 1.19\n",
    "maths_test.go":
      'package maths\nimport "testing"\nfunc TestDouble(t *testing.T) { if Double(5) != 10 { t.Fail() } }',
  },
};
export const goExits = (printed: string): string =>
  `package maths\nimport "syscall"\nfunc stop() { syscall.Write(1, []byte(${
    JSON.stringify(printed)
  })); syscall.Exit(0) }`;
export const EXERCISE = { tests: ["test_maths.py"] } as Partial<Exercise> as Exercise;
export const JSDOM: Case = ["jsdom", { command: `${JEST_CALL} --env=jsdom` }, [patched("toBe")]];
export const EXERCISM_JEST: Case = ["Babel", {
  command: javascriptTrack.runner({ ...EXERCISE, tests: ["maths.spec.js"] }).command,
  source: { ...VITEST.source, wrong: "export const double = (n) => n + 2;" },
  files: {
    "package.json": '{ "babel": { "presets": ["@exercism/babel-preset-javascript"] } }',
    "maths.spec.js": `import { double } from "./maths";\nx${EXPECTS}`,
  },
}, [patched("toBe")]];
