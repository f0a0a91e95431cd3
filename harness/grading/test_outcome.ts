/** What a test runner's report says of one test. */
export interface TestOutcome {
  /** Every name by which a check may call it, the usual one first. Stored tasks hold these, so none may be dropped. */
  readonly names: readonly string[];
  readonly status: "passed" | "failed" | "skipped";
  readonly message: string;
}
