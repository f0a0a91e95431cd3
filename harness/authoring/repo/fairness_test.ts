import assert from "node:assert/strict";
import { TestNames } from "../../grading/test_names.ts";
import { withRunContext } from "../../runners/run_context.ts";
import { filesOf, textAt } from "../../sandbox/files.ts";
import { never } from "../../testing/experiments.ts";
import { folder } from "../../testing/folders.ts";
import { SHELL_TESTS } from "../../testing/repositories.ts";
import { noBubblewrap } from "../../testing/sandboxes.ts";
import { changeBetween } from "./change.ts";
import { Collection } from "./collection.ts";
import { testedPrivateNames } from "./private_names.ts";
import { promptFor } from "./prompt.ts";
import { spoiltCodeSnapshots } from "./snapshots.ts";
import { testListsOf } from "./test_runs.ts";
import { generatedNames, isDated, isInSource, isOverLimit, timedOutTests } from "./unfair_tests.ts";

const change = (before, changed) => changeBetween(filesOf(before), filesOf({ ...before, ...changed }));
const report = (messages) =>
  new TestNames(Object.entries(messages).map(([name, message]) => ({ names: [name], status: "failed", message })));
const prompt = (message, changed, before = {}) =>
  promptFor(message, { change: change(before, changed), hints: { symptoms: [], outdated: [] } });

Deno.test("a test is unfair if it lies in a file of the fix, or if its name comes from the code or the date", () => {
  const fix = change({}, { "frost.py": "", "src/p/__init__.py": "", "docs/use.rst": "", "src/a.ts": "", "test": "" });
  const inSource = ["frost.frost.days", "src.p.__init__.p.f", "docs.use.rst.use.rst", "src/a.ts.adds"];
  const others = ["tests.test_frost.test_days", "frosty.rows", "src/a.test.ts.adds", "test.test_a.test_b"];
  assert.deepEqual([...inSource, ...others].filter((name) => isInSource(name, fix)), inSource);

  const before = report({ "t.test_imports[a.py]": "", "a.test.ts.exports > old": "", "pkg.TestA": "" });
  const made = ["t.test_imports[helper.py]", "a.test.ts.exports > helper"];
  const notLoaded = ["u.test_new[1]", "b.test.ts.works", "pkg.TestA/after_a_panic"];
  assert.deepEqual([...generatedNames([...before.distinct(), ...made, ...notLoaded], before)], made);

  const names = ["test_age[2026-03-04]", "test_age[2020-01-01]"];
  assert.deepEqual(names.filter((name) => isDated(name, new Date("2026-03-04T12:00Z"))), [names[0]]);

  const failures = report({
    slow: "Test timed out in 5000ms.",
    size: "expected 6638 to be less than or equal to 6590",
    wrong: "expected 1 to be 2",
  });
  assert.deepEqual(timedOutTests(failures), ["slow"]);
  assert.deepEqual(failures.distinct().filter((name) => isOverLimit(name, failures)), ["size"]);
});

Deno.test("a helper is private by its name, or by the file that the tests import it from", () => {
  const names = testedPrivateNames(change({ "a.py": "def _old(): pass\n" }, {
    "a.py": "def _old(n): pass\ndef _new(): pass\ndef _untested(): pass\n",
    "_impl.py": "def exported(): pass\n",
    "_codec.ts": "export function encode() {}\n",
    "a.go": "func parse() {}\nfunc Parse() {}\n",
    "tests/all.ts": 'import { encode } from "../_codec.ts";\n_old(); _new(); exported(); parse(); Parse();',
  }));
  assert.deepEqual(names, ["_new", "encode", "parse"]);
});

Deno.test("only code in a snapshot is spoilt, and neither data nor the tests' own code", () => {
  const inline = (text) => `const a = 1;\nit("a", () => expect(a).toMatchInlineSnapshot(\`${text}\`));`;
  const spoilt = spoiltCodeSnapshots(change({}, {
    "test/.snapshot/compiled.mjs": "if (p.charCodeAt(p.length - 1) === 47) {\n",
    "test/__snapshots__/a.snap": "exports[`function a() 1`] = `\nPress return if (and only if) done\n`;",
    "test/code.test.js": inline("const b = 2;"),
    "test/snapshot.test.js": inline("[1, 2]"),
  }));
  assert.deepEqual([...spoilt.keys()], ["test/.snapshot/compiled.mjs", "test/code.test.js"]);
  assert.equal(textAt(spoilt, "test/code.test.js"), inline("spoilt_const b = 2;"));
});

Deno.test("a check of a function's source is spoilt, and not the text of another value", () => {
  const js = (more) =>
    `find("/a");\nexpect(find.toString()${more}).toContain("$[0]");\nexpect(url.toString()).toBe("/");`;
  const py = (name) => `HELP = inspect.getsource(a)\ndef test_a():\n    assert "x" in inspect.${name}(a)\n`;
  const spoilt = spoiltCodeSnapshots(change({}, { "a.test.js": js(""), "test_a.py": py("getsource") }));
  assert.equal(textAt(spoilt, "a.test.js"), js(".repeat(-1)"));
  assert.equal(textAt(spoilt, "test_a.py"), py("spoilt_getsource"));
});

Deno.test("system sandbox: a test that another right fix could fail is not required", {
  ignore: noBubblewrap(),
}, async () => {
  const code = (condition) => `if (${condition}) {\n`;
  const before = {
    "emit.txt": code("p"),
    "tests/snapshots/emit.js": code("p"),
    "tests/emit.sh": "cmp -s emit.txt tests/snapshots/emit.js",
    "tests/size.sh": "test $(wc -c < emit.txt) -le 9",
    "tests/flaky.sh": "true",
    "tests/kept.sh": 'test "$TERM" != dumb && test -z "$NO_COLOR"',
  };
  const fix = {
    "emit.txt": code("p.at(-1)"),
    "tests/snapshots/emit.js": code("p.at(-1)"),
    "tests/size.sh": "test $(wc -c < emit.txt) -le 16",
  };
  await withRunContext({ root: `${folder()}/work`, signal: never }, async (context) => {
    const lists = (changed) => {
      const draft = { change: change(before, changed), project: { test: SHELL_TESTS }, origin: undefined };
      return testListsOf(draft, context, { has: (name) => name === "tests/flaky.sh", add() {} });
    };
    const { passing, leftOut } = await lists({ ...fix, "tests/new.sh": "grep -q 'p[.]' emit.txt" });
    assert.deepEqual(passing, ["tests/kept.sh", "tests/new.sh"]);
    assert.deepEqual(Object.fromEntries(leftOut), {
      "tests/emit.sh": "codeSnapshot",
      "tests/size.sh": "loosened",
      "tests/flaky.sh": "elsewhere",
    });
    await assert.rejects(lists(fix), /No fair test grades it: they compare generated code/);
  });
});

Deno.test("a test that proves unreliable leaves the folder's earlier tasks too, and is remembered", async () => {
  const cwd = `${folder()}/tasks`;
  const open = () =>
    new Collection(cwd, { settings: "", head: "", extraFiles: new Map(), hasNetwork: false, signal: never, tell() {} });
  const collection = open();
  const yaml = "# Mine\nchecks:\n  - tests:\n      - flaky\n  - tests:\n      - flaky\n      - firm\n";
  for (const goal of ["firm", "flaky"]) {
    const built = { files: filesOf({ "task.yaml": yaml }), isThin: false, goals: [goal], notes: [] };
    await collection.tryOnce(goal, { label: goal, work: () => collection.add(goal, built) });
  }
  collection.unreliable.add(["flaky"]);
  assert.deepEqual(collection.tasks.map(({ task }) => task), ["firm"]);
  assert.equal(Deno.readTextFileSync(`${cwd}/firm/task.yaml`), "# Mine\nchecks:\n  - tests:\n      - firm\n");
  assert.equal(Deno.readTextFileSync(`${cwd}/.unreliable-flaky/task.yaml`), yaml);
  assert.ok(open().unreliable.has("flaky"));
});

Deno.test("a prompt has no notes for developers, and no sentence that names a helper or quotes the fix", () => {
  const message = "Drop trailing slashes\n\n`/a//` now equals `/a`. It uses splitRoute, e.g. in add.\n\n" +
    "- Call `trim()` to get it.\n- We check `parts.at(-1) === '' && parts.pop()` first.";
  const { text } = prompt(message, {
    "a.js": "function splitRoute(parts) {\n  parts.at(-1) === '' && parts.pop();\n}\nexport function trim() {}\n",
    "a.test.js": "trim(); // through splitRoute",
    "AGENTS.md": "Pop every empty part.",
    "docs/architecture.md": "A loop pops them.",
    ".github/copilot-instructions.md": "Keep the loop.",
    "README.md": "Slashes at the end are ignored. See `splitRoute()`.\n\n```js\nsplitRoute([]);\n```\n",
  });
  assert.deepEqual(text.split("\n\n").slice(0, 4), [
    "Drop trailing slashes",
    "`/a//` now equals `/a`.",
    "- Call `trim()` to get it.",
    "The docs will say:\n> Slashes at the end are ignored.",
  ]);
});

Deno.test("a Go prompt has each new declaration that the tests need, and an altered private one is found", () => {
  const before = {
    "a.go": "type C struct {\n\tall []int\n}\nfunc (c *C) check(v int) bool {\n}\nvar Limit = 1\n",
    "b.go": "func moved() {}\n",
  };
  const source = `import (\n\t"math"\n)\ntype C struct {\n\tall []int\n\twant []int\n\tLoose   bool // Why\n}
func (c *C) check(v int, pre bool) bool {\n}\nvar Limit = 2\nvar Coerce = true\nvar Unused = 1
var (\n\tErrBig = errors.New(secret)\n\tcache = 1\n)\nfunc moved() {}\n`.replaceAll("\n", "\r\n");
  const tests = '\t"math"\n\twant bool\nc.Loose = Coerce; ErrBig; Limit; tc.want; moved() // Unused\n';
  assert.deepEqual(prompt("Add", { "a.go": source, "a_test.go": tests }, before).text.split("\n").slice(2), [
    "The tests use these names:",
    "- `var Coerce = true` in `a.go`",
    "- `Loose bool` in `a.go`",
    "- `ErrBig` in `a.go`",
  ]);
  const inside = change(before, { "a.go": source, "a_test.go": "c.check(1, cache > 0)" });
  assert.deepEqual(testedPrivateNames(inside), ["check", "cache"]);
});

Deno.test("a prompt names a new Go method, and is thin if a hidden snapshot has new output", () => {
  const go = {
    "a.go": "func (v *Version) Next(n int) (Version, error) {\n\treturn secret(n)\n}\n",
    "a_test.go": "v.Next(1)",
  };
  assert.match(prompt("Add", go).text, /- `func \(v \*Version\) Next\(n int\) \(Version, error\)` in `a.go`$/);
  const { thin } = prompt("Show a hint below each of the options", { "a.js": "", "test/a.snap": "│ a hint\n" });
  assert.match(thin, /snapshots have 1 new line/);
  assert.match(prompt("Add d", { "a.js": "", "README.md": "import { a, b, c, d } from 'x'\n" }).thin, /^2 words/);
});
