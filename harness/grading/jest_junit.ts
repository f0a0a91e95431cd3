/** jest-junit writes a todo test just like one that passed. These are the two ways to tell them apart. */
import { filesOf } from "../sandbox/files.ts";

export const STATUS_PROPERTY = "jest-status";
const HOOK = "jest_status.cjs";

/** Placed in the report's folder, this has jest-junit write each test's status as a property. */
export const JEST_HOOK_FILES = filesOf({
  [HOOK]: `module.exports = (test) => ({ "${STATUS_PROPERTY}": test.status });\n`,
});

export function jestHookVariables(folder: string): Record<string, string> {
  return { JEST_JUNIT_TEST_CASE_PROPERTIES_DIR: folder, JEST_JUNIT_TEST_CASE_PROPERTIES_JSON_FILE: HOOK };
}

/**
 * For a report without the property. A suite's `tests` leaves out its todos, and also the case that jest-junit adds
 * for a failed hook. A todo's time is "0", but so is that of a quick test.
 */
export function hasUncountedTests(suite: Readonly<Record<string, string>>, names: readonly string[]): boolean {
  // Another runner may miscount for other reasons. jest-junit's timestamp has no fraction and no time zone.
  if (!/T\d\d:\d\d:\d\d$/.test(suite.timestamp ?? "")) return false;
  return names.filter((name) => !name.includes("Test execution failure: ")).length > Number(suite.tests);
}
