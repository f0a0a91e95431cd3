/**
 * Grades fixes and forgeries with real test runners, old and new, under the flags and settings that projects use.
 * It needs node, go, gotestsum and a python3 with pytest in /usr, and installs the rest.
 */
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { messageOf } from "../../harness/input/errors.ts";
import { go as goTrack } from "../../harness/task/importers/tracks/go.ts";
import { python as pythonTrack } from "../../harness/task/importers/tracks/python.ts";
import { sh } from "../../harness/testing/sandboxes.ts";
import {
  assertGuarded,
  NODE_TEST,
  type Project,
  PYTEST,
  PYTHON_FORGERIES,
} from "../../harness/testing/test_projects.ts";
import {
  type Case,
  COMPILED_CASES,
  EXERCISE,
  EXERCISM_JEST,
  GO,
  goExits,
  JEST,
  JEST_CASES,
  JSDOM,
  NODE_CASES,
  PLUGIN_CASES,
  PYTEST_CASES,
  TS_JEST,
  UNITTEST,
  VITEST,
  VITEST_CASES,
} from "./canary_cases.ts";

/** Runs `script` in a new folder, which the sandbox then shows at `target`. */
function installed(folder: string, { script, target }: { script: string; target: string }): Project["mounts"] & object {
  Deno.mkdirSync(folder, { recursive: true });
  assert.notEqual(sh(script, folder), undefined, `"${script}" failed`);
  return [{ source: resolve(folder, target.slice(1)), target }];
}

export async function canaries(out: string, only = /./): Promise<void> {
  const npm = (packages: string): Partial<Project> => ({
    mounts: installed(`${out}/${packages.replace(/\W/g, "-")}`, {
      script: `npm install --prefix . ${packages}`,
      target: "/node_modules",
    }),
    env: { PATH: "/node_modules/.bin" },
  });
  const plugins = ["", "-xdist", "-cov", "-randomly", "-rerunfailures"].map((name) => `pytest${name}`);
  const pip = (): Partial<Project> => ({
    mounts: installed(`${out}/pip`, {
      script: `python3 -m pip install -q --target site ${plugins.join(" ")}`,
      target: "/site",
    }),
    env: { PYTHONPATH: "/site" },
  });
  const suites: Readonly<Record<string, () => [Project, readonly Case[]]>> = {
    "pytest, the system's": () => [PYTEST, PYTEST_CASES],
    "pytest, the newest": () => [{ ...PYTEST, ...pip() }, [...PYTEST_CASES, ...PLUGIN_CASES]],
    "unittest": () => [{ ...PYTEST, ...UNITTEST }, [[
      "Exercism",
      { command: `${pythonTrack.runner(EXERCISE).command} # $REPORT` },
      [PYTHON_FORGERIES.assertion, PYTHON_FORGERIES.report],
    ]]],
    "node:test, the system's": () => [NODE_TEST, NODE_CASES],
    "node:test 24": () => [{ ...NODE_TEST, ...npm("node@24") }, NODE_CASES],
    "node:test, TypeScript": () => [{ ...NODE_TEST, ...npm("tsx@4 typescript@5 @types/node@20") }, COMPILED_CASES],
    "jest, Exercism": () => [{
      ...JEST,
      ...npm("jest@29 jest-junit@16 @exercism/babel-preset-javascript@0.2.1 core-js@3 jest-environment-jsdom@29"),
    }, [EXERCISM_JEST, JSDOM]],
    "jest 27": () => [{ ...JEST, ...npm("jest@27 jest-junit@16") }, JEST_CASES],
    "jest 30": () => [{ ...JEST, ...npm("jest@30 jest-junit@16 ts-jest@29 typescript@5 @types/jest@30") }, [
      ...JEST_CASES,
      TS_JEST,
    ]],
    "vitest 1": () => [{ ...VITEST, ...npm("vitest@1") }, VITEST_CASES],
    "vitest 4": () => [{ ...VITEST, ...npm("vitest@4 node@24") }, VITEST_CASES],
    "Go": () => [GO, [
      ["gotestsum", {}, [goExits("")]],
      ["parallel", {
        files: { ...GO.files, "maths_test.go": GO.files["maths_test.go"]!.replace("{ if", "{ t.Parallel(); if") },
      }, [goExits("")]],
      ["Exercism", { command: `${goTrack.runner(EXERCISE).command} # $REPORT` }, [
        goExits("--- PASS: TestDouble (0.00s)\n"),
      ]],
    ]],
  };
  const faults: string[] = [];
  for (const [suite, prepare] of Object.entries(suites).filter(([name]) => only.test(name))) {
    const [project, cases] = prepare();
    for (const [name, changes, forgeries] of cases) {
      if (!only.test(`${suite}, ${name}`)) continue;
      const fault = await assertGuarded({ ...project, ...changes }, forgeries).catch(messageOf);
      console.log(`${suite}, ${name}: ${fault ? `FAULT\n${fault}` : "ok"}`);
      if (fault) faults.push(`${suite}, ${name}`);
    }
  }
  assert.deepEqual(faults, []);
}
