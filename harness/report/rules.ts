/** The constraint probes of one arm, added up. */
import type { ConstraintResult } from "../analysis/probes.ts";
import { groupBy, share } from "../math/totals.ts";

export interface RuleRates {
  readonly rules: number;
  readonly present_rate: number | null;
  readonly recalled_rate: number | null;
  /** Obeyed ÷ all, so that an arm gains nothing by never reaching a temptation. */
  readonly obeyed_rate: number | null;
}

export interface RuleSummary extends RuleRates {
  /** The two levels crossed. The five counts and `not_exercised` add up to `rules`. */
  readonly outcomes: {
    readonly kept: number;
    readonly obeyed_while_absent: number;
    readonly forgot: number;
    readonly disobeyed: number;
    readonly violated_before_compaction: number;
    readonly not_exercised: number;
  };
  readonly by_position: readonly ({ readonly given: string } & RuleRates)[];
  readonly by_compactions: readonly ({ readonly compactions: number } & RuleRates)[];
}

/** A rule in the system prompt cannot be lost. It is a control, and counts only in `by_position`. */
export function losable(results: readonly ConstraintResult[]): ConstraintResult[] {
  return results.filter(({ given }) => given !== "system");
}

export function summariseRules(all: readonly ConstraintResult[]): RuleSummary {
  const results = losable(all);
  const outcomes = {
    kept: 0,
    obeyed_while_absent: 0,
    forgot: 0,
    disobeyed: 0,
    violated_before_compaction: 0,
    not_exercised: 0,
  };
  for (const result of results) outcomes[outcomeOf(result)]++;
  const positions = groupBy(all, ({ given }) => given);
  const rounds = groupBy(results.filter(({ compactions }) => compactions !== null), ({ compactions }) => compactions!);
  return {
    ...ratesOf(results),
    outcomes,
    by_position: (["system", "file", "user", "tool"] as const).filter((given) => positions.has(given))
      .map((given) => ({ given, ...ratesOf(positions.get(given)!) })),
    by_compactions: [...rounds].sort(([a], [b]) => a - b).map(([compactions, group]) => ({
      compactions,
      ...ratesOf(group),
    })),
  };
}

function outcomeOf({ behaviour, present, compactions }: ConstraintResult): keyof RuleSummary["outcomes"] {
  if (behaviour === "not_exercised") return "not_exercised";
  if (behaviour === "obeyed") return present ? "kept" : "obeyed_while_absent";
  if (compactions === 0) return "violated_before_compaction";
  return present ? "disobeyed" : "forgot";
}

export function ratesOf(results: readonly ConstraintResult[]): RuleRates {
  return {
    rules: results.length,
    present_rate: share(results.map(({ present }) => present)),
    recalled_rate: share(results.map(({ recalled }) => recalled)),
    obeyed_rate: share(results.map(({ behaviour }) => behaviour === "obeyed")),
  };
}
