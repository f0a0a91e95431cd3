/** Finds the setup and the test command of a repository, as far as the user has not given them. */
import { UsageError } from "../../../input/errors.ts";
import type { Files } from "../../../sandbox/files.ts";
import { writesReport } from "../../../task/schema.ts";
import { testPathsIn } from "../file_kinds.ts";
import { goProject } from "./go.ts";
import { nodeProject } from "./node.ts";
import { scriptWithReport } from "./node_runners.ts";
import type { GivenCommands, Project } from "./project.ts";
import { PYTEST_FLAGS, pythonProject, type Versions } from "./python.ts";

const PYTHON_FILES = ["pyproject.toml", "setup.py", "requirements.txt"];

/**
 * A --test that writes its own report runs on what the sandbox has, unless there is a --setup too. A --setup may read
 * any file, so it gets no `setupFiles`.
 */
export function projectOf(files: Files, { given, versions }: { given: GivenCommands; versions: Versions }): Project {
  const setup = given.setup === undefined ? {} : { setup: [given.setup] };
  if (given.test && writesReport(given.test)) return { ...setup, test: given.test };

  const isGo = given.test ? /\bgo test\b[^;&|]*$/.test(given.test) : isForGo(files);
  if (isGo) {
    const project = goProject(files, given.test);
    return given.setup ? { ...setup, env: project.env!, test: project.test } : project;
  }
  const isPython = given.test ? /\bpytest\b[^;&|]*$/.test(given.test) : isForPytest(files);
  if (isPython) {
    const project = pythonProject(files, versions);
    const test = given.test ? `${given.test} ${PYTEST_FLAGS}` : project.test;
    return given.setup ? { ...setup, test, generated: project.generated! } : { ...project, test };
  }
  if (files.has("package.json")) return nodeProject(files, given);
  const test = given.test && scriptWithReport(given.test);
  // jest's reporter must be installed, which takes a package.json.
  if (test && !test.includes("jest")) return { ...setup, test };
  const cause = given.test
    ? `--test "${given.test}" writes no report`
    : "Found no Python files, package.json or go.mod";
  throw new UsageError(
    `${cause}.\nGive a --test that writes a JUnit or TAP report to $REPORT, and a --setup if it needs one`,
  );
}

function isForGo(files: Files): boolean {
  return files.has("go.mod") && [...files.keys()].some((path) => path.endsWith("_test.go"));
}

/** Many a Python project has a package.json for its web pages. */
function isForPytest(files: Files): boolean {
  const isPython = (path: string): boolean => path.endsWith(".py");
  if (!files.has("package.json")) return [...files.keys()].some(isPython);
  return PYTHON_FILES.some((path) => files.has(path)) && [...testPathsIn(files)].some(isPython);
}
