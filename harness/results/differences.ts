/** What differs between two stored experiments, besides their tasks. */
import { chargesFor } from "../analysis/cost.ts";
import type { ArmPair } from "../experiment/arms.ts";
import type { Plan } from "../experiment/plan.ts";
import { groupBy } from "../math/totals.ts";
import { differingParts, fixedParts, withoutPaths } from "./design.ts";
import type { Results } from "./read.ts";

export interface Difference {
  /** A setting's name, or `answered_by` for the models and builds that the replies named. */
  readonly part: string;
  /** The new experiment's arms in which it differs. Missing for a part of the whole experiment. */
  readonly arms?: readonly string[];
  readonly old: unknown;
  readonly new: unknown;
}

/** These are compared arm by arm, or task by task. */
const NOT_OF_THE_EXPERIMENT = ["backend", "model", "prices", "arms", "tasks", "shards"];
const ONLY_OF_THE_MOCK = ["seed", "mock_rule_loss", "mock_slip"];

export function differencesBetween(
  { old, new: now }: { old: Results; new: Results },
  pairs: readonly ArmPair[],
): Difference[] {
  const ofArms = pairs.flatMap(({ arm, baseline }) =>
    differencesIn(partsOfArm(baseline, old), partsOfArm(arm, now)).map((difference) => ({ arm, difference }))
  );
  const alike = groupBy(ofArms, ({ difference }) => JSON.stringify(difference));
  return [
    ...differencesIn(partsOfExperiment(old.plan), partsOfExperiment(now.plan)),
    ...[...alike.values()].map((same) => ({ ...same[0]!.difference, arms: same.map(({ arm }) => arm) })),
  ];
}

function differencesIn(old: Readonly<Record<string, unknown>>, now: Readonly<Record<string, unknown>>): Difference[] {
  return differingParts(old, now).map((part) => ({ part, old: old[part] ?? null, new: now[part] ?? null }));
}

function partsOfExperiment(plan: Plan): Record<string, unknown> {
  const ignored = [...NOT_OF_THE_EXPERIMENT, ...plan.simulated ? [] : ONLY_OF_THE_MOCK];
  const parts = Object.entries(fixedParts(plan)).filter(([name]) => !ignored.includes(name));
  const fork = plan.fork && `${plan.fork.episode}, step ${plan.fork.step}`;
  return { harnesslab: plan.harnesslab, ...Object.fromEntries(parts), fork };
}

function partsOfArm(name: string, { plan, records }: Results): Record<string, unknown> {
  const { name: _, model, summary_model, ...settings } = withoutPaths(plan.arms.find((arm) => arm.name === name)!);
  const endpoint = plan.models[model]!;
  const charges = chargesFor("arm", records.filter(({ arm }) => arm === name).flatMap(({ charges }) => charges));
  const builds = [...new Set(charges.flatMap(({ served_by }) => served_by))].sort();
  return {
    backend: endpoint.backend,
    model: endpoint.model,
    base_url: endpoint.base_url,
    prices: endpoint.prices,
    answered_by: builds.join(", "),
    summary_model,
    summary_prices: summary_model && plan.models[summary_model.model]!.prices,
    ...settings,
  };
}
