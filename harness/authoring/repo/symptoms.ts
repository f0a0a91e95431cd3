/** A few of the ways in which the hidden tests fail at the start, as a bug report would give them. */
import type { TestNames } from "../../grading/test_names.ts";
import { groupBy } from "../../math/totals.ts";
import { brief } from "../../text/shorten.ts";

const MAX_SYMPTOMS = 6;
/** The test fails because a name is missing, and the prompt has that name already. */
const NOT_WRITTEN_YET = /collection failure|is not (a function|defined|a constructor)|has no attribute|ImportError/;

/** The cases of one test are much alike, so each test gives one before any gives a second. */
export function symptomsOf(goals: readonly string[], before: TestNames): string[] {
  const failures = goals.flatMap((name) => {
    const outcome = before.worst(name);
    if (outcome?.status !== "failed" || NOT_WRITTEN_YET.test(outcome.message)) return [];
    const message = withShortNumbers(
      outcome.message.replace(/^AssertionError: |\s*\/\/ Object\.is.*|\n\s+[-+?] [^]*/g, ""),
    );
    return { name, line: [briefName(name), brief(message, 160)].filter(Boolean).join(": ") };
  });
  const byTest = [...groupBy(failures, ({ name }) => name.replace(/\[.*| > [^>]*$/, "")).values()];
  const rounds = Array.from({ length: MAX_SYMPTOMS }, (_, round) => byTest.flatMap((cases) => cases[round] ?? []));
  // Long names that are cut short can give the same line twice.
  return [...new Set(rounds.flat().map(({ line }) => line))].slice(0, MAX_SYMPTOMS);
}

export function briefName(test: string): string {
  return brief(withShortNumbers(test), 120);
}

function withShortNumbers(text: string): string {
  return text.replace(/(\d{12})\d{12,}/g, "$1…");
}
