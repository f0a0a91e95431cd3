/** What a language must say about its exercises. */
import type { Environment } from "../../../sandbox/environment.ts";
import type { Files } from "../../../sandbox/files.ts";

export interface Exercise {
  readonly slug: string;
  /** The whole exercise, .meta/ included. */
  readonly files: Files;
  read(path: string): string;
  readonly editable: readonly string[];
  readonly tests: readonly string[];
  readonly examples: readonly string[];
}

export interface Track {
  readonly language: string;
  /** Programs that the sandbox must have. */
  readonly needs: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Ends the prompt, where the exercise's own files would mislead about which tests count or how to run them. */
  readonly note?: string;
  /** Every test, skipped ones included, as the report will name it. Read from the source, so that none can go missing. */
  testNames(exercise: Exercise): string[];
  /** `command` runs all the tests, and writes JUnit or TAP to $REPORT, or to the files that `report` matches. */
  runner(exercise: Exercise): { command: string; report?: string[]; setup?: Environment["setup"] };
  /** The reference solution: text by path. */
  solution(exercise: Exercise): Record<string, string>;
}

export function exampleForStub({ editable, examples, read }: Exercise): Record<string, string> {
  return { [editable[0]!]: read(examples[0]!) };
}

/** The listed test files, and the others that the language's own runner would find. The list often leaves some out. */
export function testFiles({ tests, files }: Exercise, pattern: RegExp): string[] {
  return [...new Set([...tests, ...[...files.keys()].filter((path) => pattern.test(path))])];
}

/** The first group of each match. A pattern can step over comments by matching them outside that group. */
export function matchesIn(sources: readonly string[], pattern: RegExp): string[] {
  return sources.flatMap((source) => [...source.matchAll(pattern)].flatMap((match) => match[1] ?? []));
}

/** The text of a quoted string, whose only escapes are quotes and backslashes. */
export function unquoted(literal: string): string {
  return literal.slice(1, -1).replace(/\\(.)/g, "$1");
}
