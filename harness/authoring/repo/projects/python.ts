/** A Python project that is tested with pytest. */
import { posix } from "node:path";
import { parse, stringify } from "smol-toml";
import { messageOf, UsageError } from "../../../input/errors.ts";
import { isMapping } from "../../../input/mappings.ts";
import { type Files, filesOf, matchesGlob, textAt } from "../../../sandbox/files.ts";
import { quoted } from "../../../sandbox/shell.ts";
import type { Project } from "./project.ts";
import { readLock } from "./python_lock.ts";

export const PYTEST_FLAGS = "--color=no --continue-on-collection-errors --junitxml=$REPORT";
export const PYTEST = `python -m pytest -q ${PYTEST_FLAGS}`;

/** Without this flag, an older pip leaves the metadata of a setup.py in the workspace, which is not kept. */
const PIP = "/deps/bin/pip install -q --use-pep517";
const CONSTRAINTS = "locked-versions.txt";
const TEST_GROUPS = ["test", "tests", "testing"];
const REQUIREMENTS = [
  "requirements.txt",
  "requirements[-_]{dev,test,tests}.txt",
  "{dev,test}[-_]requirements.txt",
  "requirements/{test,tests,testing}.txt",
  "{test,tests}/requirements.txt",
];
const PACKAGE_FILES = ["pyproject.toml", "setup.py", "setup.cfg"];
const ANY_REQUIREMENTS = ["**/*requirements*.txt", "requirements/**"];
/** Their settings change often, and change no install. */
const CHECKING_TOOLS = /^(ruff|black|isort|mypy|pyright|pylint|flake8|codespell|coverage|pytest|tox|pyproject-fmt)$/;

/** Each tool that takes the version from git tags, and the variable that gives it one without git. */
const VERSION_VARIABLES: readonly [RegExp, string][] = [
  [/hatch[-_]vcs|setuptools[-_]scm|flit[-_]scm/, "SETUPTOOLS_SCM_PRETEND_VERSION"],
  [/pdm[-.]backend/, "PDM_BUILD_SCM_VERSION"],
  [/poetry[-_]dynamic[-_]versioning/, "POETRY_DYNAMIC_VERSIONING_BYPASS"],
  [/\bpbr\b/, "PBR_VERSION"],
];

export interface Versions {
  /** Of this commit. */
  readonly own: string;
  /** Of the repository. It is the same for every commit, so they can share one install. */
  readonly newest: string;
}

/** An editable install points at /workspace, so each test run imports the code that is being graded. */
export function pythonProject(files: Files, versions: Versions): Project {
  const settings = PACKAGE_FILES.map((path) => textAt(files, path)).join("\n");
  const pyproject = readToml(files, "pyproject.toml");
  const lock = readLock(readToml(files, files.has("uv.lock") ? "uv.lock" : "poetry.lock"));
  const lists = [...files.keys()].filter((path) => matchesGlob(path, REQUIREMENTS));
  const isApplication = lock.isVirtual || tableAt(pyproject, "tool", "uv").package === false ||
    tableAt(pyproject, "tool", "poetry")["package-mode"] === false;
  const isPackage = !isApplication && (files.has("setup.py") || "project" in pyproject || "build-system" in pyproject);
  const members = lock.members.map((folder) => `-e ${quoted(`./${folder}`)}`);
  const own = ["pytest", ...isPackage ? [`-e '.[${extrasOf(pyproject).join(",")}]'`] : [], ...members];
  const groups = [...isApplication ? applicationPackages(pyproject) : [], ...groupedPackages(pyproject)];
  const whole = [...own, ...lists.map((path) => `-r ${quoted(path)}`), ...groups.map(quoted)];
  const listed = [...lists.flatMap((path) => packagesIn(textAt(files, path))), ...groups];
  const versionVariables = VERSION_VARIABLES.filter(([tool]) => tool.test(settings)).map(([, name]) => name);
  const declared = [settings, ...lists.map((path) => textAt(files, path))].join("\n");
  // The locked versions of an old commit may not exist for this Python.
  const installs = [
    ...lock.constraints ? [`${PIP} -c ${CONSTRAINTS} ${whole.join(" ")}`] : [],
    `${PIP} ${whole.join(" ")}`,
    ...listed.length > 0 ? [oneAtATime(listed, own)] : [],
  ];
  const forSetup = filesOf({
    ...files.has("pyproject.toml") && { "pyproject.toml": stringify(forInstall(pyproject)) },
    ...lock.constraints && { [CONSTRAINTS]: lock.constraints },
  });
  const usesSourceFolder = !isPackage && [...files.keys()].some((path) => path.startsWith("src/"));
  return {
    setup: [
      ...versionVariables.map((name) => `export ${name}=${versions.newest}`),
      "python3 -m venv /deps",
      installs.join(" || "),
    ],
    setupFiles: [
      ...PACKAGE_FILES,
      ...requirementFiles(files, { lists, settings }),
      ...lock.constraints ? [CONSTRAINTS] : [],
      ...lock.members.map((folder) => `${folder}/pyproject.toml`),
    ],
    forSetup,
    // The order of a set would otherwise differ between runs, and with it some tests' names and results.
    env: { PYTHONHASHSEED: "0", ...usesSourceFolder && { PYTHONPATH: "src" } },
    test: /pytest-benchmark/.test(declared) ? `${PYTEST} --benchmark-disable` : PYTEST,
    generated: versionVariables.length > 0 ? versionFile(settings, { files, version: versions.own }) : new Map(),
  };
}

/** The lists that are installed, and those that they or the package's settings name. */
function requirementFiles(files: Files, { lists, settings }: { lists: readonly string[]; settings: string }): string[] {
  const others = [...files.keys()].filter((path) => matchesGlob(path, ANY_REQUIREMENTS));
  const found = new Set([...lists, ...others.filter((path) => settings.includes(path))]);
  for (const list of found) {
    for (const [, name] of textAt(files, list).matchAll(/^(?:-[rc]|--requirement|--constraint)[ =]*(\S+)/gm)) {
      found.add(posix.join(posix.dirname(list), name!));
    }
  }
  return [...found];
}

function forInstall(pyproject: Record<string, unknown>): Record<string, unknown> {
  const tools = Object.entries(tableAt(pyproject, "tool")).filter(([name]) => !CHECKING_TOOLS.test(name));
  return { ...pyproject, tool: Object.fromEntries(tools) };
}

/** An old list often names a linter that can no longer be installed, and that no test needs. */
function oneAtATime(listed: readonly string[], own: readonly string[]): string {
  const each = `for package in ${listed.map(quoted).join(" ")}; do ${PIP} "$package" || true; done`;
  return `{ ${each}; ${PIP} ${own.join(" ")}; }`;
}

/** Without its comments and its options. */
function packagesIn(requirements: string): string[] {
  const lines = requirements.split(/\r?\n/).map((line) => line.replace(/(^|\s)(#|--hash).*|\\$/g, "").trim());
  return lines.filter((line) => /^\w/.test(line));
}

function readToml(files: Files, path: string): Record<string, unknown> {
  try {
    return parse(textAt(files, path));
  } catch (error) {
    throw new UsageError(`Its ${path} is not valid: ${messageOf(error).split("\n")[0]}`);
  }
}

function tableAt(value: unknown, ...keys: string[]): Record<string, unknown> {
  const found = keys.reduce((table, key) => isMapping(table) ? table[key] : undefined, value);
  return isMapping(found) ? found : {};
}

/** The groups that are named for tests, or else the one for all development. */
function testGroupsOf(groups: Record<string, unknown>): string[] {
  const named = TEST_GROUPS.filter((name) => name in groups);
  return named.length > 0 ? named : ["dev"].filter((name) => name in groups);
}

/** pip passes over an extra that a setup.py does not have. */
function extrasOf(pyproject: Record<string, unknown>): string[] {
  const declared = testGroupsOf(tableAt(pyproject, "project", "optional-dependencies"));
  return declared.length > 0 ? declared : TEST_GROUPS;
}

/** What a project needs that cannot be installed itself. */
function applicationPackages(pyproject: Record<string, unknown>): string[] {
  const extras = tableAt(pyproject, "project", "optional-dependencies");
  const lists = [tableAt(pyproject, "project").dependencies, ...testGroupsOf(extras).map((name) => extras[name])];
  const poetry = Object.keys(tableAt(pyproject, "tool", "poetry", "dependencies")).filter((name) => name !== "python");
  return [...lists.flatMap(textsIn), ...poetry];
}

function textsIn(list: unknown): string[] {
  return Array.isArray(list) ? list.filter((entry) => typeof entry === "string") : [];
}

/** From [dependency-groups], which older versions of pip cannot read, and from the settings of uv and Poetry. */
function groupedPackages(pyproject: Record<string, unknown>): string[] {
  const groups = tableAt(pyproject, "dependency-groups");
  const names = new Set(testGroupsOf(groups));
  const packages = textsIn(tableAt(pyproject, "tool", "uv")["dev-dependencies"]);
  // A set's loop also visits what is added during it.
  for (const name of names) {
    for (const entry of Array.isArray(groups[name]) ? groups[name] : []) {
      if (typeof entry === "string") packages.push(entry);
      else names.add(String(tableAt(entry)["include-group"]));
    }
  }
  const poetry = tableAt(pyproject, "tool", "poetry");
  const poetryGroups = testGroupsOf(tableAt(poetry, "group")).map((name) => tableAt(poetry, "group", name));
  const tables = [tableAt(poetry, "dev-dependencies"), ...poetryGroups.map((group) => tableAt(group, "dependencies"))];
  return [...packages, ...tables.flatMap(Object.keys)];
}

/** The module that such a tool writes at build time, and that the package imports. */
function versionFile(settings: string, { files, version }: { files: Files; version: string }): Files {
  const path = /\b(?:version[-_]file|write_to)["']?\s*[=:]\s*["']([\w][\w/-]*\.py)["']/.exec(settings)?.[1];
  if (!path || files.has(path)) return new Map();
  const numbers = version.split(".").map(Number).join(", ");
  return filesOf({
    [path]: `__version__ = version = "${version}"\n__version_tuple__ = version_tuple = (${numbers})\n`,
  });
}
