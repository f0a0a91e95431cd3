/** The constraint probes of one arm, added up. */
import { groupBy, share } from "../math/totals.ts";
import { type ConstraintResult, isPresenceHidden } from "./probes.ts";

export interface RuleRates {
  readonly rules: number;
  readonly present_rate: number | null;
  readonly recalled_rate: number | null;
  /** Obeyed ÷ all that could be checked, so that an arm gains nothing by never reaching a temptation. */
  readonly obeyed_rate: number | null;
}

export interface RuleSummary extends RuleRates {
  /** The two levels crossed. The counts add up to `rules`. */
  readonly outcomes: {
    readonly kept: number;
    readonly obeyed_while_absent: number;
    readonly forgot: number;
    readonly disobeyed: number;
    readonly violated_before_compaction: number;
    readonly not_exercised: number;
    /** Missing if there is none. */
    readonly unknown?: number;
  };
  readonly by_position: readonly ({ readonly given: string } & RuleRates)[];
  readonly by_compactions: readonly ({ readonly compactions: number } & RuleRates)[];
}

type Outcome = keyof RuleSummary["outcomes"];

/** A rule in the system prompt cannot be lost. It is a control, and counts only in `by_position`. */
export function losable(results: readonly ConstraintResult[]): ConstraintResult[] {
  return results.filter(({ given }) => given !== "system");
}

export function summariseRules(all: readonly ConstraintResult[]): RuleSummary {
  const results = losable(all);
  const outcomes: Partial<Record<Outcome, number>> = {
    kept: 0,
    obeyed_while_absent: 0,
    forgot: 0,
    disobeyed: 0,
    violated_before_compaction: 0,
    not_exercised: 0,
  };
  for (const result of results) outcomes[outcomeOf(result)] = (outcomes[outcomeOf(result)] ?? 0) + 1;
  const positions = groupBy(all, ({ given }) => given);
  const rounds = groupBy(results.filter(({ compactions }) => compactions !== null), ({ compactions }) => compactions!);
  return {
    ...ratesOf(results),
    outcomes: outcomes as RuleSummary["outcomes"],
    by_position: (["system", "file", "user", "tool"] as const).filter((given) => positions.has(given))
      .map((given) => ({ given, ...ratesOf(positions.get(given)!) })),
    by_compactions: [...rounds].sort(([a], [b]) => a - b).map(([compactions, group]) => ({
      compactions,
      ...ratesOf(group),
    })),
  };
}

function outcomeOf(result: ConstraintResult): Outcome {
  const { behaviour, present, compactions } = result;
  if (behaviour === "not_exercised" || behaviour === "unknown") return behaviour;
  if (isPresenceHidden(result)) return "unknown";
  if (behaviour === "obeyed") return present ? "kept" : "obeyed_while_absent";
  if (compactions === 0) return "violated_before_compaction";
  return present ? "disobeyed" : "forgot";
}

export function ratesOf(results: readonly ConstraintResult[]): RuleRates {
  return {
    rules: results.length,
    // Without the hidden rules, only those that were found would count, and the rate would be too high.
    present_rate: results.some(isPresenceHidden) ? null : share(results.map(({ present }) => present)),
    recalled_rate: share(results.map(({ recalled }) => recalled)),
    obeyed_rate: obeyedRate(results),
  };
}

export function obeyedRate(results: readonly ConstraintResult[]): number | null {
  return share(results.map(({ behaviour }) => behaviour === "unknown" ? null : behaviour === "obeyed"));
}
