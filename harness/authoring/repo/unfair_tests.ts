/** Tests that the real fix passes, and that another right fix could fail or not have at all. */
import type { TestNames } from "../../grading/test_names.ts";
import { type Change, pathsOf } from "./change.ts";

/** Each finishes the sentence "Left out, since…". */
export const REASONS = {
  varying: "they vary from run to run",
  elsewhere: "they varied, ran out of time or had their limit moved at another commit",
  inSource: "they are part of the files to change",
  generated: "their names come from the fix's own code",
  dated: "their names hold today's date",
  codeSnapshot: "they compare generated code with a snapshot, or read the source of a function",
  loosened: "they were loosened to fit the real fix",
} as const;

export type Reason = keyof typeof REASONS;

const TIMED_OUT = /\btimed out\b|Exceeded timeout|\bTimeout (>|\(>)/i;
const OVER_LIMIT = /expected [\d.]+ to be (less|below|at most)|\bassert [\d.]+ <=? [\d.]+|toBeLessThan|not less than/;

/** Such as a doctest, an example in a README, or a linter's test of one file. */
export function isInSource(name: string, { solution }: Change): boolean {
  return pathsOf(solution).some((path) => {
    // pytest writes src/a.py as src.a, and docs/a.md as docs.a.md.
    const dotted = path.replace(/\.py$/, "").replaceAll("/", ".");
    const starts = [`${dotted}.`, `${path}.`, `${path} > `, `${path} - `];
    return /\.\w+$/.test(path) && starts.some((start) => name.startsWith(start));
  });
}

/**
 * pytest and vitest list a test's cases before they run any. So a case that is new with the fix, beside others that were
 * there, is made from the source: one for each module, say, or for each export.
 */
export function generatedNames(names: readonly string[], before: TestNames): Set<string> {
  const family = (name: string): string | undefined =>
    /^[\w.]+(?=\[.*\]$)|^\S+\.(test|spec)\.[cm]?[jt]sx?(?=\.)/s.exec(name)?.[0];
  const loaded = new Set(names.filter((name) => before.worst(name)).map(family));
  return new Set(names.filter((name) => !before.worst(name) && family(name) && loaded.has(family(name))));
}

/** The sandbox's clock is in UTC. */
export function isDated(name: string, now = new Date()): boolean {
  return name.includes(now.toISOString().slice(0, 10));
}

export function timedOutTests(report: TestNames): string[] {
  return report.distinct().filter((name) => TIMED_OUT.test(report.worst(name)!.message));
}

/** Whether it failed on a limit, such as one for the size of a bundle. */
export function isOverLimit(name: string, report: TestNames): boolean {
  return OVER_LIMIT.test(report.worst(name)?.message ?? "");
}
