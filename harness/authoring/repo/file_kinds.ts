/** Tells a repository's tests from its source. A folder's name is not enough: src/spec/ may well hold source. */
import { posix } from "node:path";
import { type Files, matchesGlob, parentsOf, textOf } from "../../sandbox/files.ts";

const CODE = /\.(py|pyi|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|scala|rb|php|cs|swift|c|cc|cpp|h|hpp|exs?|sh)$/;
const SURE_TEST_NAME = /\.(test|spec)(-d)?\.\w+$|_test\.(?!py)\w+$/;
const TEST_NAME = /^tests?\.\w+$|^test[_-]|[_-](test|spec)\.\w+$|Tests?\.\w+$/;
const TEST_CODE = new RegExp(
  [
    /^\s*(async )?def test|\(.*TestCase\)/,
    /(?<![.\w])(describe|it|test)(\.\w+)?[( ]\s*["'`]/,
    /["'](node:test|(node:)?assert(\/strict)?|vitest|tape|ava|chai)["']/,
    /@Test\b|\[(Fact|Test)\]|#\[test\]|RSpec\./,
  ].map(({ source }) => source).join("|"),
  "m",
);
const ALWAYS_TESTS = /^(tests|__(tests|snapshots|mocks|fixtures)__|testdata)$/;
const MAYBE_TESTS = /^(test|specs?|testing|fixtures|e2e)$/;
const PROJECT_FILES = ["package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml", "pom.xml"];
const DOCS = ["**/*.{md,mdx,rst,adoc}", "{doc,docs}/**", "**/{CHANGE,HISTORY,NEWS,LICEN,AUTHORS,README}*"];
const AGENT_NOTES = /(^|\/)((agents?|claude|gemini|qwen|skill|conventions)(\.\w+)?\.md$|\.[^/]+\/)/i;
const DESIGN_NOTES =
  /(^|\/)(contributing|architecture|hacking|develop(ment|ing)|design|internals?|adrs?|plans?|todo)[./]/i;
const CHORES = ["**/.*", "**/.*/**", "**/*.lock", "**/{package-lock.json,pnpm-lock.yaml,go.sum}"];

export function isCode(path: string): boolean {
  return CODE.test(path);
}

export function isDoc(path: string): boolean {
  return matchesGlob(path, DOCS);
}

/** Written for the agents and the people who work on the code. It tells how the code works, and not what users get. */
export function isDeveloperNote(path: string): boolean {
  return isDoc(path) && (AGENT_NOTES.test(path.replace(/^\.change(set|s)\//, "")) || DESIGN_NOTES.test(path));
}

/** Lock files and the settings of tools. */
export function isChore(path: string): boolean {
  return matchesGlob(path, CHORES);
}

/** From the path alone. It is true of every test file, and of some others. */
export function mayBeTest(path: string): boolean {
  return /test|spec|snap|fixture|mock|e2e/i.test(path);
}

/** The tests among `files`, with their helpers and data. */
export function testPathsIn(files: Files): Set<string> {
  const folders = testFoldersIn(files);
  const isInFolder = (path: string): boolean => parentsOf(path).some((folder) => folders.has(folder));
  return new Set([...files.keys()].filter((path) => isInFolder(path) || isTestByItself(path, files)));
}

/** A name such as test.js or test_client.py can be source too, so its content decides. */
export function isTestByItself(path: string, files: Files): boolean {
  const name = posix.basename(path);
  if (name === "conftest.py" || name.endsWith(".snap")) return true;
  if (!isCode(path)) return false;
  return SURE_TEST_NAME.test(name) || (TEST_NAME.test(name) && hasTests(path, files));
}

function hasTests(path: string, files: Files): boolean {
  return TEST_CODE.test(textOf(files.get(path)!));
}

function testFoldersIn(files: Files): Set<string> {
  const codeByFolder = new Map<string, string[]>();
  for (const path of files.keys()) {
    for (const folder of parentsOf(path)) {
      if (!codeByFolder.has(folder)) codeByFolder.set(folder, []);
      if (isCode(path)) codeByFolder.get(folder)!.push(path);
    }
  }
  const holdsTests = (folder: string, code: readonly string[]): boolean => {
    if (ALWAYS_TESTS.test(posix.basename(folder)) || /(^|\/)src\/test$/.test(folder)) return true;
    if (!MAYBE_TESTS.test(posix.basename(folder))) return false;
    const above = posix.dirname(folder);
    const isAtTop = above === "." || PROJECT_FILES.some((name) => files.has(`${above}/${name}`));
    return isAtTop ||
      code.filter((path) => isTestByItself(path, files) || hasTests(path, files)).length > code.length / 2;
  };
  return new Set([...codeByFolder].filter(([folder, code]) => holdsTests(folder, code)).map(([folder]) => folder));
}
