/** Two stored experiments as one, whose arms are paired by name, and whose episodes by task and run. */
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { modelsAsServed } from "../analysis/cost.ts";
import { type ArmPair, hasExternalArm } from "../experiment/arms.ts";
import type { Plan, PlannedTask } from "../experiment/plan.ts";
import { verdictOf } from "../grading/verifier.ts";
import { pickName, UsageError } from "../input/errors.ts";
import type { ModelId } from "../models/endpoint.ts";
import { type Difference, differencesBetween } from "./differences.ts";
import { allCharges, type Results } from "./read.ts";
import type { EpisodeRecord } from "./record.ts";

export interface UnpairedTask {
  readonly task: string;
  /** `grading_changed`: the agent was given the same, so `regrade` can make the two alike. */
  readonly reason: "only_old" | "only_new" | "grading_changed" | "changed";
}

export interface Pairing {
  readonly old: string;
  readonly new: string;
  readonly pairs: readonly ArmPair[];
  readonly differences: readonly Difference[];
  readonly unpaired_tasks: readonly UnpairedTask[];
  /** Paired on request, although they are not the same. */
  readonly changed_tasks: readonly string[];
  readonly unpaired_arms: readonly string[];
}

export interface PairedResults {
  readonly results: Results;
  readonly pairing: Pairing;
}

export interface PairingOptions {
  /** An arm of the old experiment, to pair with every new arm. */
  readonly baseline?: string | undefined;
  readonly pairsChangedTasks: boolean;
}

type Side = "old" | "new";

/** The new experiment's metric, test and margin decide. */
export function pairResults(sides: Readonly<Record<Side, Results>>, options: PairingOptions): PairedResults {
  requireSameFork(sides);
  const { tasks, unpaired, changed } = pairTasks(sides, options);
  const pairs = pairArms(sides, options);
  const runs = Math.min(sides.old.plan.settings.runs, sides.new.plan.settings.runs);
  const hasToolRules = !hasExternalArm([...sides.old.plan.arms, ...sides.new.plan.arms]);
  const kept = { tasks: new Set(tasks.map(({ name }) => name)), runs, hasToolRules };
  const old = partOf(sides.old, {
    ...kept,
    side: "old",
    arms: pairs.map(({ baseline }) => baseline),
    modelId: (id) => id,
  });
  const now = partOf(sides.new, {
    ...kept,
    side: "new",
    arms: pairs.map(({ arm }) => arm),
    modelId: newModelIds(sides),
  });

  const { shards: _, ...settings } = sides.new.plan.settings;
  const hasRules = tasks.some(({ rules }) => rules > 0) || sides.new.plan.cases?.next_step;
  const primary = settings.primary_metric === "obeyed_rate" && !hasRules ? "pass_rate" : settings.primary_metric;
  const named = pairs.map(({ arm, baseline }) => ({ arm: `${arm}@new`, baseline: `${baseline}@old` }));
  const order = named.flatMap(({ arm, baseline }) => [baseline, arm]);
  const arms = [...old.plan.arms, ...now.plan.arms];
  const plan: Plan = {
    ...sides.new.plan,
    simulated: old.plan.simulated || now.plan.simulated,
    models: { ...old.plan.models, ...now.plan.models },
    judge_model: undefined,
    arms: arms.toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name)),
    tasks,
    settings: { ...settings, runs, primary_metric: primary },
  };
  const allArms = (["old", "new"] as const).flatMap((side) =>
    sides[side].plan.arms.map(({ name }) => `${name}@${side}`)
  );
  return {
    results: {
      folder: sides.new.folder,
      plan,
      records: [...old.records, ...now.records],
      unfinished: [],
      continued: [...old.continued, ...now.continued],
    },
    pairing: {
      old: sides.old.folder,
      new: sides.new.folder,
      pairs: named,
      differences: differencesBetween(sides, pairs),
      unpaired_tasks: unpaired,
      changed_tasks: changed,
      unpaired_arms: allArms.filter((name) => !order.includes(name)),
    },
  };
}

/** A fork gets its first steps for free and without risk, so only a fork from the same place is its like. */
function requireSameFork({ old, new: now }: Readonly<Record<Side, Results>>): void {
  if (isDeepStrictEqual(old.plan.fork, now.plan.fork)) return;
  const [fork, other] = now.plan.fork ? [now, old] : [old, now];
  throw new UsageError(
    `${fork.folder} is a fork that starts at step ${fork.plan.fork!.step}, and ${other.folder} starts elsewhere.\n` +
      "Their costs and rates are not alike. Put both arms in one fork",
  );
}

/** A task that has changed is another task: a difference on it may be the task's, and not the setup's. */
function pairTasks(
  sides: Readonly<Record<Side, Results>>,
  { pairsChangedTasks }: PairingOptions,
): { tasks: PlannedTask[]; unpaired: UnpairedTask[]; changed: string[] } {
  const oldTasks = new Map(sides.old.plan.tasks.map((task) => [task.name, task]));
  const tasks: PlannedTask[] = [];
  const unpaired: UnpairedTask[] = [];
  const changed: string[] = [];
  for (const task of sides.new.plan.tasks) {
    const old = oldTasks.get(task.name);
    oldTasks.delete(task.name);
    if (!old) {
      unpaired.push({ task: task.name, reason: "only_new" });
    } else if (old.hash === task.hash || pairsChangedTasks) {
      const leftOut = old.rules_left_out ?? task.rules_left_out;
      const rules = Math.min(old.rules, task.rules);
      // The report must not quote a reworded rule for the side that was given other words.
      const texts = (task.rule_texts ?? []).filter((text) =>
        old.hash === task.hash || old.rule_texts?.some((oldText) => isDeepStrictEqual(oldText, text))
      );
      tasks.push({ ...task, rules, rule_texts: texts, ...leftOut && { rules_left_out: leftOut } });
      if (old.hash !== task.hash) changed.push(task.name);
    } else {
      const hasSameStart = old.start && isDeepStrictEqual(old.start, task.start);
      unpaired.push({ task: task.name, reason: hasSameStart ? "grading_changed" : "changed" });
    }
  }
  for (const task of oldTasks.keys()) unpaired.push({ task, reason: "only_old" });
  if (tasks.length > 0) return { tasks, unpaired, changed };

  const { old, new: now } = sides;
  const edited = unpaired.find(({ reason }) => reason.endsWith("changed"));
  const fix = edited
    ? `"${edited.task}" has changed between them. If only its checks did, regrade ${old.folder} first. Or add --pair-changed`
    : `The first has "${old.plan.tasks[0]!.name}", and the second "${
      now.plan.tasks[0]!.name
    }". Run both with the same --tasks`;
  throw new UsageError(`${old.folder} and ${now.folder} have no task in common.\n${fix}`);
}

/** By name. Where no name is in both, an old experiment's only arm is every new arm's baseline. */
function pairArms({ old, new: now }: Readonly<Record<Side, Results>>, { baseline }: PairingOptions): ArmPair[] {
  const oldNames = old.plan.arms.map(({ name }) => name);
  const newNames = now.plan.arms.map(({ name }) => name);
  if (baseline !== undefined) return newNames.map((arm) => ({ arm, baseline: pickName(oldNames, baseline, "arm") }));
  const pairs = newNames.flatMap((arm) => {
    const same = oldNames.find((name) => name.toLowerCase() === arm.toLowerCase());
    return same ? [{ arm, baseline: same }] : [];
  });
  if (pairs.length > 0) return pairs;
  if (oldNames.length === 1) return newNames.map((arm) => ({ arm, baseline: oldNames[0]! }));
  throw new UsageError(
    `${old.folder} and ${now.folder} have no arm of the same name.\nAdd --baseline with one of: ${oldNames.join(", ")}`,
  );
}

/** An id stays the same only where the model and its prices are. */
function newModelIds({ old, new: now }: Readonly<Record<Side, Results>>): (id: ModelId) => ModelId {
  const before = modelsAsServed(old.plan.models, allCharges(old));
  const after = modelsAsServed(now.plan.models, allCharges(now));
  return (id) => !before[id] || isDeepStrictEqual(before[id], after[id]) ? id : `${id} (new)`;
}

interface Part {
  readonly side: Side;
  readonly arms: readonly string[];
  readonly tasks: ReadonlySet<string>;
  readonly runs: number;
  /** False if one side could not be given the rules that arrive in a tool result. */
  readonly hasToolRules: boolean;
  modelId(id: ModelId): ModelId;
}

/** The paired episodes of one side, under names that the other side does not have. */
function partOf(
  { folder, plan, records, continued }: Results,
  { side, arms, tasks, runs, hasToolRules, modelId }: Part,
): Results {
  const renamed = <T extends { model: ModelId }>(owner: T): T => ({ ...owner, model: modelId(owner.model) });
  const paired = records.filter(({ task, arm, run }) => tasks.has(task) && arms.includes(arm) && run <= runs);
  return {
    folder,
    plan: {
      ...plan,
      models: Object.fromEntries(Object.entries(plan.models).map(([id, endpoint]) => [modelId(id), endpoint])),
      arms: plan.arms.filter(({ name }) => arms.includes(name)).map((arm) => ({
        ...renamed(arm),
        name: `${arm.name}@${side}`,
        summary_model: arm.summary_model && renamed(arm.summary_model),
      })),
    },
    records: paired.map((record) => ({
      ...hasToolRules ? record : withoutToolResults(record),
      arm: `${record.arm}@${side}`,
      charges: record.charges.map(renamed),
      ...record.summary_charges && { summary_charges: record.summary_charges.map(renamed) },
      trace: resolve(folder, record.trace),
    })),
    unfinished: [],
    continued: continued.map((trace) => resolve(folder, trace)),
  };
}

function withoutToolResults(record: EpisodeRecord): EpisodeRecord {
  const constraints = record.constraints.filter(({ given }) => given !== "tool");
  return { ...record, constraints, verdict: verdictOf({ ...record, constraints }) };
}
