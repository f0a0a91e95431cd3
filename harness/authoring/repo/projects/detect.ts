/** Finds the setup and the test command of a repository, as far as the user has not given them. */
import { UsageError } from "../../../input/errors.ts";
import type { Files } from "../../../sandbox/files.ts";
import { NODE_DEPENDENCIES, nodeProject, scriptWithReport } from "./node.ts";
import type { GivenCommands, Project } from "./project.ts";
import { PYTEST_FLAGS, PYTHON_DEPENDENCIES, pythonProject, type Versions } from "./python.ts";

const PYTHON_FILES = ["pyproject.toml", "setup.py", "requirements.txt"];
const OTHER_DEPENDENCIES = ["**/{go.{mod,sum},Cargo.{toml,lock},Gemfile*,pom.xml,*.gradle*,*.lock,Makefile}"];

export function projectOf(files: Files, options: { given: GivenCommands; versions: Versions }): Project {
  const project = commandsOf(files, options);
  const { setup } = options.given;
  if (setup === undefined) return project;
  // The user's setup may read any file that it names, such as a script.
  const named = [...files.keys()].filter((path) => setup.includes(path));
  const known = [...PYTHON_DEPENDENCIES, ...NODE_DEPENDENCIES.map((glob) => `**/${glob}`), ...OTHER_DEPENDENCIES];
  return { ...project, setupFiles: [...known, ...named] };
}

/** A --test that writes its own report runs on what the sandbox has, unless there is a --setup too. */
function commandsOf(files: Files, { given, versions }: { given: GivenCommands; versions: Versions }): Project {
  const setup = given.setup === undefined ? {} : { setup: [given.setup] };
  if (given.test && /\$\{?REPORT\b/.test(given.test)) return { ...setup, test: given.test };

  const isPython = given.test ? /\bpytest\b[^;&|]*$/.test(given.test) : isMostlyPython(files);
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
    : "Found neither Python files nor a package.json";
  throw new UsageError(
    `${cause}.\nGive a --test that writes a JUnit or TAP report to $REPORT, and a --setup if it needs one`,
  );
}

function isMostlyPython(files: Files): boolean {
  const count = (extension: RegExp): number => [...files.keys()].filter((path) => extension.test(path)).length;
  if (!files.has("package.json")) return count(/\.py$/) > 0;
  return PYTHON_FILES.some((path) => files.has(path)) && count(/\.py$/) > count(/\.[cm]?[jt]sx?$/);
}
