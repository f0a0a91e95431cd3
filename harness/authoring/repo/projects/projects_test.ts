import assert from "node:assert/strict";
import { parseReport } from "../../../grading/test_reports.ts";
import { filesOf, textAt } from "../../../sandbox/files.ts";
import { causeIn } from "../../../text/causes.ts";
import { projectOf } from "./detect.ts";
import { wantedNode } from "./node_version.ts";

const project = (files, given = {}) => projectOf(filesOf(files), { given, versions: { own: "1.0", newest: "1.0" } });

Deno.test("the Node comes from a version file, the manifest or the needs of pnpm", () => {
  const cases = [
    [{ engines: { node: ">=18" } }, { ".nvmrc": "\ufeffv22.1.0\r\n" }, "22.1.0"],
    [{}, { ".nvmrc": "lts/Iron\n" }, "20"],
    [{}, { ".node-version": "lts/*" }, "24"],
    [{}, { ".tool-versions": "python 3.12\nnodejs 18.20.1\n" }, "18.20.1"],
    [{ engines: { node: "^20.19 || >=22.12" } }, {}, "^20.19 || >=22.12 <25"],
    [{ devEngines: { runtime: { name: "node", version: ">=26" } } }, {}, ">=26"],
    [{ packageManager: "pnpm@11.9.0" }, {}, "24"],
    [{ packageManager: "pnpm@10.1.0" }, {}, undefined],
  ];
  for (const [manifest, files, wanted] of cases) assert.equal(wantedNode(manifest, filesOf(files)), wanted);
  const files = { "package.json": '{"devDependencies":{"vitest":"4"}}', ".nvmrc": "22" };
  assert.match(project(files).setup.join("\n"), /"\$node"@'22'/);
  assert.doesNotMatch(project(files, { image: "node:22" }).setup.join("\n"), /\$node/);
});

Deno.test("a workspace builds the members that others import, and runs each member's tests", () => {
  const member = (name, more) => JSON.stringify({ name, scripts: { build: "tsc", test: "node --test" }, ...more });
  const { test, report, setupFiles } = project({
    "package.json": '{"scripts":{"test":"pnpm -r test"}}',
    "pnpm-workspace.yaml": "packages:\n  - 'packages/*'\n  - '!packages/old'\n",
    "packages/app/package.json": member("app", { main: "dist/a.js", dependencies: { core: "workspace:*" } }),
    "packages/core/package.json": member("core", { exports: { ".": "./dist/a.js" } }),
    "packages/old/package.json": member("old"),
  });
  const steps = [...test.matchAll(/cd packages\/(\w+) [^)]*(build|--test)/g)].map(([, name, step]) =>
    `${name} ${step}`
  );
  assert.deepEqual(steps, ["core build", "app --test", "core --test"]);
  assert.equal(report, ".test-reports/*");
  assert.ok(setupFiles.includes("packages/core/package.json"));
});

Deno.test("a Python project gets the versions of its lock file, and uv's own list of packages", () => {
  const entry = (name, version, more) => `[[package]]\nname = "${name}"\nversion = "${version}"\n${more}\n`;
  const registry = 'source = { registry = "https://example.invalid" }';
  const uv = project({
    "a.py": "",
    "pyproject.toml": '[project]\nname = "a"\ndependencies = ["rich"]\n[tool.uv]\ndev-dependencies = ["freezegun"]',
    "uv.lock": entry("a", "1", 'source = { virtual = "." }') + entry("b", "1", 'source = { editable = "libs/b" }') +
      entry("rich", "13.0", registry) +
      entry("numpy", "1.0", `${registry}\nresolution-markers = ["python_full_version < '3.10'"]`) +
      entry("numpy", "2.0", `${registry}\nresolution-markers = ["python_full_version >= '3.10'"]`),
  });
  assert.match(uv.setup.at(-1), /^[^|]* -c locked-versions.txt pytest -e '.\/libs\/b' 'rich' 'freezegun' \|\|/);
  assert.deepEqual(textAt(uv.forSetup, "locked-versions.txt").split("\n"), [
    "rich==13.0",
    "numpy==1.0 ; (python_full_version < '3.10')",
    "numpy==2.0 ; (python_full_version >= '3.10')",
    "",
  ]);
  const poetry = project({ "a.py": "", "poetry.lock": entry("pytest", "7.4.4", "") });
  assert.equal(textAt(poetry.forSetup, "locked-versions.txt"), "pytest==7.4.4\n");
});

Deno.test("a Go module is tested with go test, whose events are a report", () => {
  const files = { "go.mod": "module m\n", "a_test.go": "", "tools/a.py": "" };
  assert.equal(project(files).test, "go test -json -vet=off ./... > $REPORT");
  assert.equal(project(files, { test: "go test -short ./a" }).test, "go test -json -vet=off -short ./a > $REPORT");
  const events = [
    ["run", "TestA"],
    ["output", "TestA", "    a_test.go:7: got 1\n"],
    ["output", "TestA", "--- FAIL: TestA (0.00s)\n"],
    ["fail", "TestA"],
    ["pass", "TestB/#00"],
    ["skip", "TestC"],
    ["run", "TestCutShort"],
    ["pass"],
  ].map(([Action, Test, Output]) => JSON.stringify({ Action, Package: "m", Test, Output }));
  const outcomes = parseReport(["FAIL\tm/b [build failed]", ...events].join("\n"));
  assert.deepEqual(outcomes.map(({ names, status, message }) => [names[0], status, message]), [
    ["m.TestA", "failed", "got 1"],
    ["m.TestB/#00", "passed", ""],
    ["m.TestC", "skipped", ""],
    ["m.TestCutShort", "failed", ""],
  ]);
});

Deno.test("a failed setup is told by the line that names its cause", () => {
  const cases = [
    ["warn: Error: old\n", "Error [ERR_UNKNOWN_BUILTIN_MODULE]: No such built-in module: node:sqlite", "\n  at __init"],
    ["Progress\n ", "ERR_PNPM_OUTDATED_LOCKFILE Cannot install", "\nNote that in CI"],
    [
      "npm error code ETARGET\n",
      "npm error notarget No matching version found for a@9.",
      "\nnpm error notarget In most",
    ],
    ["  error: subprocess-exited-with-error\n  ", "ModuleNotFoundError: No module named 'a'", "\nerror: metadata"],
    ["", "ERROR: Could not find a version that satisfies the requirement a", "\nERROR: No matching distribution"],
    ["go: downloading a v1\n", "go: a@v1: no such host", "\n"],
  ];
  for (const [before, cause, after] of cases) assert.equal(causeIn(before + cause + after), cause);
});
