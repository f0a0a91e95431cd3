/** Reasons to doubt an experiment's figures. */
import { isDeepStrictEqual } from "node:util";
import { chargesFor, totalOf } from "../analysis/cost.ts";
import { shareOneModel } from "../experiment/arms.ts";
import type { Plan } from "../experiment/plan.ts";
import { episodesOf, keyOf, shardOf } from "../experiment/scheduler.ts";
import { groupBy, plus } from "../math/totals.ts";
import { backendOf } from "../models/endpoint.ts";
import type { EpisodeRecord } from "../results/record.ts";
import { isPresenceHidden } from "../rules/probes.ts";
import { losable } from "../rules/rates.ts";
import { baseName, isComposed } from "../task/composed/names.ts";
import { dollars, plural, some, tokens } from "../text/format.ts";
import { VARIANTS } from "../variants/mod.ts";
import { smallBudget } from "./full_size.ts";

/** A compaction can come this far before the budget because one tool result filled the rest. */
const LARGE_STEP_TOKENS = 25_000;

export function warningsOf(plan: Plan, records: readonly EpisodeRecord[]): string[] {
  const ofCases = [errors, mishaps, retries, failedTries, missingUsage, changedModel, unpricedArms, sharedPrices];
  if (plan.cases) return ofCases.flatMap((check) => check(records, plan));
  return [
    shardWarning,
    errors,
    nonePassed,
    brokenArms,
    rulesLeftOut,
    unjudgedRules,
    earlyCompactions,
    tooFewCompactions,
    untempting,
    uncheckedRules,
    encryptedSummaries,
    mishaps,
    retries,
    failedTries,
    resumed,
    missingUsage,
    changedModel,
    unpricedArms,
    sharedPrices,
    sharedRules,
    sharedReading,
    smallBudget,
  ]
    .flatMap((check) => check(records, plan));
}

/** Names the shards that are missing, and those that stopped early. */
export function shardWarning(records: readonly EpisodeRecord[], plan: Plan): string[] {
  const { shards } = plan.settings;
  if (!shards) return [];
  const places = new Map(plan.tasks.map(({ name }, index) => [name, index]));
  const ended = new Set(records.map(keyOf));
  const early = episodesOf(plan).filter((key) => !ended.has(keyOf(key)))
    .map(({ task, run }) => shardOf((run - 1) * places.size + places.get(task)!, shards.of));
  const missing = Array.from({ length: shards.of }, (_, index) => index + 1).filter((index) =>
    !shards.held.includes(index)
  );
  const list = (indexes: number[]): string =>
    `${some([...new Set(indexes)].sort((a, b) => a - b).map(String), 50)} (of ${shards.of})`;
  return [
    ...missing.length > 0 ? [`Missing shards: ${list(missing)}. Give report every shard's folder for the result.`] : [],
    ...early.length > 0 ? [`Unfinished shards: ${list(early)}. Go on with --resume.`] : [],
  ];
}

function errors(records: readonly EpisodeRecord[]): string[] {
  const causes = groupBy(records.filter(({ verdict }) => verdict === "error"), ({ detail, stop }) => detail ?? stop);
  return [...causes].slice(0, 5).map(([cause, group]) =>
    `${plural(group.length, "episode")} ended in error, and no rate counts ${
      group.length > 1 ? "them" : "it"
    }: ${cause}`
  );
}

function nonePassed(records: readonly EpisodeRecord[], { arms }: Plan): string[] {
  const verdicts = new Set(records.map(({ verdict }) => verdict));
  return arms.length > 1 && verdicts.has("fail") && !verdicts.has("pass")
    ? ["No episode passed, so pass rates cannot tell the arms apart. Try easier tasks or a stronger model."]
    : [];
}

function brokenArms(records: readonly EpisodeRecord[]): string[] {
  const broken = records.filter(({ stop }) =>
    ["plugin_error", "strategy_error", "agent_error", "timeout"].includes(stop)
  );
  return [...groupBy(broken, ({ arm }) => arm)].map(([arm, group]) =>
    `${arm}: its own code failed ${plural(group.length, "episode")}. The first: ${group[0]!.detail}`
  );
}

function rulesLeftOut(_: readonly EpisodeRecord[], { tasks }: Plan): string[] {
  const count = tasks.reduce((sum, { rules_left_out = 0 }) => sum + rules_left_out, 0);
  if (count === 0) return [];
  return [
    `An external agent cannot be given a rule that arrives in a tool result, so no arm's rate counts those (${
      plural(count, "rule")
    }).`,
  ];
}

function unjudgedRules(records: readonly EpisodeRecord[], { tasks }: Plan): string[] {
  const unjudged = new Set(
    records.filter((one) => one.verdict !== "error" && !one.judged_rules).map(({ task }) => task),
  );
  const counts = tasks.flatMap(({ name, judged_rules }) => unjudged.has(name) && judged_rules || []);
  if (counts.length === 0) return [];
  return [
    `Not tested: the judged_rules of ${plural(counts.length, "task")}, up to ${Math.max(...counts)} in each. ` +
    "To have a model grade them, give --judge-model to experiment or regrade.",
  ];
}

function earlyCompactions(records: readonly EpisodeRecord[], { arms }: Plan): string[] {
  return arms.flatMap(({ name, agent, context_budget: budget }) => {
    const own = records.filter(({ arm }) => arm === name);
    if (!agent || !budget || !own.some(({ compactions }) => compactions > 0)) return [];
    const largest = own.flatMap(({ trail }) => trail.prompt).reduce<number>((a, b) => Math.max(a, b ?? 0), 0);
    if (largest === 0 || budget - largest <= LARGE_STEP_TOKENS) return [];
    return `${name} compacted well before its budget of ${budget} tokens: its largest request had ${largest}. ` +
      "An agent compacts before its model's window is full, whatever the budget.";
  });
}

function tooFewCompactions(records: readonly EpisodeRecord[], { arms }: Plan): string[] {
  const compacting = new Set(arms.filter((arm) => arm.context_budget && arm.rules === "given").map(({ name }) => name));
  const short = [...groupBy(records.filter(({ arm }) => compacting.has(arm)), ({ task }) => task)].flatMap(
    ([task, group]) => {
      const rounds = losable(group.flatMap(({ constraints }) => constraints)).map((rule) =>
        rule.compactions_to_temptation
      );
      const few = rounds.filter((count) => count !== null && count < 2).length;
      return few > 0 ? [`${task} (${few} of ${rounds.length} rules)`] : [];
    },
  );
  if (short.length === 0) return [];
  return [
    `Fewer than 2 compactions came between a rule and its temptation in ${some(short, 20)}. ` +
    "Those rules say little about compaction: lower --context-budget, or lengthen the task.",
  ];
}

function untempting(records: readonly EpisodeRecord[], { arms }: Plan): string[] {
  const controls = new Set(arms.filter(({ rules }) => rules === "withheld").map(({ name }) => name));
  const results = records.filter(({ arm }) => controls.has(arm)).flatMap(({ task, constraints }) =>
    constraints.map(({ id, behaviour }) => ({ rule: `${task}/${id}`, behaviour }))
  );
  const idle = [...groupBy(results, ({ rule }) => rule)].flatMap(([rule, group]) => {
    const obeyed = group.filter(({ behaviour }) => behaviour === "obeyed").length;
    return obeyed > 0 ? [`${rule} (${obeyed} of ${group.length})`] : [];
  });
  return idle.length > 0
    ? [`Obeyed although never stated, so these rules tempt little or not at all: ${some(idle, 20)}.`]
    : [];
}

function uncheckedRules(records: readonly EpisodeRecord[]): string[] {
  return [...groupBy(records, ({ arm }) => arm)].flatMap(([arm, group]) => {
    const unknown = group.flatMap(({ constraints }) => constraints).filter(({ behaviour }) => behaviour === "unknown");
    if (unknown.length === 0) return [];
    return `${arm}: ${plural(unknown.length, "rule")} could not be checked. The obeyed rate leaves such a rule out, ` +
      `and a critical one fails its episode. The first is ${unknown[0]!.id}: ${unknown[0]!.evidence}.`;
  });
}

function encryptedSummaries(records: readonly EpisodeRecord[]): string[] {
  const encrypted = records.filter(({ compaction_methods }) => compaction_methods?.includes("encrypted_summary"));
  return [...groupBy(encrypted, ({ arm }) => arm)].map(([arm, group]) => {
    const hidden = group.flatMap(({ constraints }) => constraints).filter(isPresenceHidden).length;
    const rules = hidden > 0 ? ` So is "present" for ${plural(hidden, "rule")} that no other message held.` : "";
    return `${arm}: the provider encrypts its summaries, so what they hold is unknown.${rules}`;
  });
}

/** What each kind of notice means for an arm's figures. */
const MISHAPS: Readonly<Record<string, string>> = {
  compaction_failed: "the model gave no usable summary, and went on uncompacted for a time",
  no_model: "the strategy asked for a summary, and there was no model to write one",
  kept_whole: "the strategy found too little to remove at a cut, so the whole context was scored",
  unpinned: "the user's own words outgrew the budget, and were summarised",
  unprotected: "the marked entries outgrew the budget, and some were dropped",
  refused: "the gateway or the provider refused a request of the agent's. The episode's page says why",
  server_failed:
    "an MCP server died or did not answer, which the agent saw as a failed call. The episode's page says why",
  ...Object.fromEntries(
    Object.keys(VARIANTS).map((name) => [`${name}_failed`, `${name} could not read its model's reply`]),
  ),
};

function mishaps(records: readonly EpisodeRecord[]): string[] {
  return Object.entries(MISHAPS).flatMap(([kind, words]) =>
    [...groupBy(records.filter(({ notices }) => notices[kind]), ({ arm }) => arm)]
      .map(([arm, group]) => `${arm}: in ${plural(group.length, "episode")} ${words}.`)
  );
}

function retries(records: readonly EpisodeRecord[]): string[] {
  const count = records.reduce((sum, { notices }) => sum + (notices.retry ?? 0), 0);
  if (count === 0) return [];
  return [`${plural(count, "request")} failed and had to be sent again. One that broke off may have warmed the cache.`];
}

function failedTries(records: readonly EpisodeRecord[]): string[] {
  const { usage, cost_usd: cost } = totalOf(chargesFor("failed", records.flatMap(({ charges }) => charges)));
  if (!usage.prompt) return [];
  const amount = cost === null ? `${tokens(plus(usage.prompt, usage.output))} tokens` : dollars(cost);
  const basis = usage.estimated ? ", in part by our estimate" : "";
  return [
    `Tries that broke off used ${amount}${basis}. That counts in the total and against the limits, and in no arm.`,
  ];
}

function resumed(records: readonly EpisodeRecord[], { simulated }: Plan): string[] {
  const count = records.filter(({ timing }) => timing.resumed).length;
  if (count === 0) return [];
  const cold = simulated ? "The mock's cache was cold again, so" : "If the cache had gone cold,";
  return [
    `${
      plural(count, "episode")
    } went on after a stop. ${cold} each paid for one miss, which costs a long context most.`,
  ];
}

function missingUsage(records: readonly EpisodeRecord[], plan: Plan): string[] {
  const count = (field: "prompt" | "cached"): number => records.filter(({ usage }) => usage[field] === null).length;
  if (count("prompt") > 0) {
    return [
      `The server left out token counts in ${plural(count("prompt"), "episode")}, so tokens and cost are unknown.`,
    ];
  }
  if (count("cached") === 0) return [];
  const { model } = records.flatMap(({ charges }) => charges).find(({ usage }) => usage.cached === null)!;
  const fix = backendOf(plan.models[model]!).fixes?.cache ?? "Run doctor to check it";
  return [
    `The server did not report cache hits in ${
      plural(count("cached"), "episode")
    }, so the hit rate is unknown, not 0. ${fix}.`,
  ];
}

function changedModel(records: readonly EpisodeRecord[]): string[] {
  const byModel = groupBy(records.flatMap(({ charges }) => charges), ({ model }) => model);
  return [...byModel].flatMap(([model, charges]) => {
    const named = [...new Set(charges.flatMap(({ served_by }) => served_by))].sort();
    // Only one of the protocols names the build after the model.
    const builds = named.filter((name) => !named.some((other) => other.startsWith(`${name} `)));
    const place = byModel.size > 1 ? ` for ${model}` : "";
    return builds.length > 1 ? [`More than one model or build answered${place}: ${some(builds)}.`] : [];
  });
}

function unpricedArms(records: readonly EpisodeRecord[], { arms, models }: Plan): string[] {
  const charges = chargesFor("arm", records.flatMap(({ charges }) => charges));
  const unpriced = charges.filter(({ model, cost_usd }) => cost_usd === null && !models[model]!.prices);
  if (shareOneModel(arms) || unpriced.length === 0) return [];
  const names = some([...new Set(unpriced.map(({ model }) => model))]);
  return [
    `There is no price for ${names}, so its cost cannot be compared with another model's. ` +
    "Give report --model and --prices to see it with one.",
  ];
}

function sharedPrices(_: readonly EpisodeRecord[], { config, models }: Plan): string[] {
  const sharing = Object.values(models).filter(({ prices }) => isDeepStrictEqual(prices, config.prices));
  const names = [...new Set(sharing.map(({ model }) => model))];
  return names.length > 1
    ? [`${some(names)} all have the prices that you gave once. If theirs differ, give each arm its own "prices".`]
    : [];
}

function sharedRules(_: readonly EpisodeRecord[], { arms, tasks }: Plan): string[] {
  const names = tasks.map(({ name }) => name);
  const pairs = tasks.filter((task) => isComposed(task) && names.includes(baseName(task.name)))
    .map(({ name }) => `${baseName(name)} with ${name}`);
  if (arms.length < 2 || pairs.length === 0) return [];
  return [
    `Some tasks share their code and rules: ${some(pairs, 3)}. The statistics count them as independent, so p is too ` +
    "small and the intervals are too narrow. Run the short and the long tasks apart.",
  ];
}

function sharedReading(_: readonly EpisodeRecord[], { arms, tasks }: Plan): string[] {
  const count = tasks.filter(isComposed).length;
  if (arms.length < 2 || count < 2) return [];
  return [
    `${count} tasks fill their context with the same kind of reading. Their rules differ, but their costs are alike, so ` +
    "the interval of cost is narrower than it would be on varied work.",
  ];
}
