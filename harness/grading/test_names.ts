/** Which tests of a report a name stands for. */
import type { TestOutcome } from "./test_outcome.ts";
import { canonicalName } from "./test_reports.ts";

export class TestNames {
  readonly #tests = new Map<string, TestOutcome[]>();

  constructor(readonly outcomes: readonly TestOutcome[]) {
    for (const outcome of outcomes) {
      for (const name of new Set(outcome.names)) {
        if (!this.#tests.has(name)) this.#tests.set(name, []);
        this.#tests.get(name)!.push(outcome);
      }
    }
  }

  all(name: string): readonly TestOutcome[] {
    return this.#tests.get(name) ?? this.#tests.get(canonicalName(name)) ?? [];
  }

  /** Of several tests with this name, one that did not pass stands for all. */
  worst(name: string): TestOutcome | undefined {
    const found = this.all(name);
    return found.find(({ status }) => status !== "passed") ?? found[0];
  }

  /** For each test, the first of its names that the fewest other tests share. */
  distinct(): string[] {
    const users = (name: string): number => this.#tests.get(name)!.length;
    const best = ({ names }: TestOutcome): string =>
      names.reduce((best, name) => users(name) < users(best) ? name : best);
    return [...new Set(this.outcomes.filter(({ names }) => names.length > 0).map(best))].sort();
  }
}
