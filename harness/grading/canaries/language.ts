/** What a language must say so that canaries can be added to its tests. */

export interface TestFile {
  readonly path: string;
  readonly text: string;
}

export interface Language {
  /** Matches a command that may start one of its runners. */
  readonly command: RegExp;
  /**
   * Which tests share a process, and so a canary. With `file`, a report lists the canary after its file's other tests.
   * With `chosen files`, each file that `choose` returns has its own.
   */
  readonly scope: "run" | "file" | "chosen files";
  /** The files that get a canary. `required` are the names of the check's tests. */
  choose(files: readonly TestFile[], required: readonly string[]): TestFile[];
  readonly extension: RegExp;
  /** The text that is added to the end of `file`. It declares tests with `name` in their names. */
  canary(name: string, file: TestFile): string;
  /** A test file that loads none of the project's code, to stand in for `file`. */
  emptyFile(file: TestFile): string;
}
