/** The what-if of each conversation, and its sum for one agent. */
import { mean, total } from "../math/totals.ts";
import { roundedDollars } from "../models/prices.ts";
import { hasLifetimeSetting } from "./cache_lifetime.ts";
import type { Analysis } from "./conversation.ts";
import type { LoggedConversation } from "./session.ts";
import { type Outcome, Replay, type Scenario } from "./what_if.ts";

interface Totals {
  readonly format: string;
  /** What the steps that can be replayed cost, and what the model makes of them. */
  readonly logged_usd: number;
  readonly modelled_usd: number;
  /** The same with the calls that write summaries. The scenarios have those too. */
  readonly baseline_usd: number;
  /** The logged compactions before those steps. */
  readonly compactions: number;
  /** Whether one of its models has a setting for the lifetime of its cache. */
  readonly sets_lifetime: boolean;
}

type Named = Scenario & { readonly name: string };

export interface SessionWhatIf extends Totals {
  /** `outcomes` has one for each of `READ_AGAIN_SIZES`. */
  readonly scenarios: readonly { readonly scenario: Named; readonly outcomes: readonly Outcome[] }[];
}

export interface WhatIf extends Totals {
  /** The mean for one of this agent's logged compactions, which each budget is charged. `null` if it has none. */
  readonly read_again: { readonly files: number; readonly tokens: number } | null;
  readonly scenarios: readonly (Named & Outcome)[];
}

/** How much is read again is known only after the last log, so each is replayed at these sizes, to interpolate between. */
const READ_AGAIN_SIZES = [0, 4000, 12_000, 36_000];

export function sessionWhatIf(
  { steps, trajectory, charges }: Analysis,
  { format, scenarios }: { format: string; scenarios: Readonly<Record<string, Scenario>> },
): SessionWhatIf {
  const replay = new Replay(steps, trajectory.models);
  const calls = new Set([...replay.priced].map(({ call }) => call));
  const baseline = replay.run({});
  const outcomesOf = (scenario: Scenario): Outcome[] => {
    const plain = replay.run(scenario);
    const mayReadAgain = scenario.budget !== undefined && plain.compactions > 0;
    return READ_AGAIN_SIZES.map((readAgain) =>
      readAgain && mayReadAgain ? replay.run({ ...scenario, readAgain }) : plain
    );
  };
  return {
    format,
    logged_usd: total(charges.filter(({ call }) => calls.has(call)).map(({ cost_usd }) => cost_usd))!,
    modelled_usd: (baseline.compactions > 0 ? replay.run({ withoutSummaries: true }) : baseline).cost_usd,
    baseline_usd: baseline.cost_usd,
    compactions: baseline.compactions,
    sets_lifetime: [...calls].some(({ model }) => hasLifetimeSetting(model)),
    scenarios: Object.entries(scenarios).map(([name, scenario]) => ({
      scenario: { name, ...scenario },
      outcomes: outcomesOf(scenario),
    })),
  };
}

/** For the conversations of one agent. A lifetime that none of its models can be set to is left out. */
export function addWhatIfs(all: readonly { whatIf: SessionWhatIf; session: LoggedConversation }[]): WhatIf {
  const parts = all.map(({ whatIf }) => whatIf);
  const add = (value: (part: SessionWhatIf) => number): number => roundedDollars(total(parts.map(value)))!;
  const sets_lifetime = parts.some(({ sets_lifetime }) => sets_lifetime);
  const read_again = readAgainIn(all.map(({ session }) => session));
  const scenarios = parts[0]!.scenarios.map(({ scenario }, index) => {
    const sum = (name: keyof Outcome): number =>
      add(({ scenarios }) =>
        interpolate(scenarios[index]!.outcomes.map((item) => item[name]), read_again?.tokens ?? 0)
      );
    const [compactions, cramped] = [Math.round(sum("compactions")), Math.round(sum("cramped"))];
    return { ...scenario, cost_usd: sum("cost_usd"), compactions, cramped };
  });
  return {
    format: parts[0]!.format,
    logged_usd: add(({ logged_usd }) => logged_usd),
    modelled_usd: add(({ modelled_usd }) => modelled_usd),
    baseline_usd: add(({ baseline_usd }) => baseline_usd),
    compactions: add(({ compactions }) => compactions),
    sets_lifetime,
    read_again,
    scenarios: scenarios.filter(({ lifetime }) => !lifetime || sets_lifetime),
  };
}

/** A compaction that no call followed says nothing about what is read again. */
function readAgainIn(sessions: readonly LoggedConversation[]): WhatIf["read_again"] {
  const followed = sessions.flatMap(({ compactions }) => compactions).filter(({ tokens_after }) =>
    tokens_after !== null
  );
  if (followed.length === 0) return null;
  return {
    files: mean(followed.map(({ files_read_again }) => files_read_again.length))!,
    tokens: Math.round(mean(followed.map(({ tokens_read_again }) => tokens_read_again))!),
  };
}

/** Linear between the two nearest of `READ_AGAIN_SIZES`, and past the last in the same line. */
function interpolate(values: readonly number[], size: number): number {
  const below = READ_AGAIN_SIZES.slice(0, -1).findLastIndex((known) => known <= size);
  const [from, to] = [READ_AGAIN_SIZES[below]!, READ_AGAIN_SIZES[below + 1]!];
  return values[below]! + (values[below + 1]! - values[below]!) * (size - from) / (to - from);
}
