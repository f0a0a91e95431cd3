/** A summary in words and tables. */
import { totalOf } from "../analysis/cost.ts";
import { ratio } from "../math/totals.ts";
import type { RuleRates } from "../rules/rates.ts";
import type { Summary } from "../statistics/summary.ts";
import { decimal, dollars, percent, plural, tokens } from "../text/format.ts";
import type { CompactionMethod } from "../trajectory/compactions.ts";
import type { Block } from "./blocks.ts";
import { budgetSection } from "./budget_section.ts";
import { caseConclusion, caseTables, caseTitle } from "./case_sections.ts";
import { differenceSection } from "./comparison_sections.ts";
import { comparisonTable, conclusion } from "./conclusion.ts";
import { costSection } from "./cost_sections.ts";
import { judgedSection } from "./judged_section.ts";
import { costMeasure, hasSeveralModels, modelsInWords, modelTable, priceSources } from "./model_sections.ts";
import { byTag, hasRules, recovery, variants } from "./technique_sections.ts";

export const SIMULATED = "Simulated: the mock backend shows how harnesslab works, and says nothing about real models.";

/** What the terminal shows. */
export function overview(summary: Summary): Block[] {
  if (summary.cases) {
    return [title, caseConclusion, differenceSection, caseTables, warnings].flatMap((section) => section(summary));
  }
  const sections = [
    title,
    conclusion,
    differenceSection,
    armTable,
    modelTable,
    comparisonTable,
    budgetSection,
    outcomes,
    judgedSection,
    techniques,
    costSection,
    warnings,
  ];
  return sections.flatMap((section) => section(summary));
}

/** Where tasks have rules, those are the main result, and the table by tag comes last, under `reliability`. */
export function techniques(summary: Summary): Block[] {
  return [...hasRules(summary) ? [] : byTag(summary), ...variants(summary), ...recovery(summary)];
}

export function title(summary: Summary): Block[] {
  if (summary.cases) return caseTitle(summary);
  const { models, tasks, arms, runs, simulated, fork } = summary;
  const design = `${plural(tasks, "task")} × ${plural(arms.length, "arm")} × ${plural(runs, "run")}`;
  const origin = fork
    ? `, forked from ${fork.episode} after step ${fork.step}. The steps before it cost nothing here`
    : "";
  if (summary.compared) {
    const { old, new: now, pairs } = summary.compared;
    const paired = `${plural(tasks, "task")} × ${plural(pairs.length, "pair")} of arms × ${plural(runs, "run")}.`;
    return [{ heading: `harnesslab: ${now} against ${old}` }, {
      text: `${paired} ${simulated ? SIMULATED : ""}`.trim(),
    }];
  }
  const ran = simulated ? "mock (simulated)" : modelsInWords(arms.map(({ model }) => models[model]!));
  return [{ heading: `harnesslab: ${ran}` }, { text: `${design}${origin}. ${simulated ? SIMULATED : ""}`.trim() }];
}

export function armTable(summary: Summary): Block[] {
  const { arms } = summary;
  // Tokens of different models do not stand in one column. `modelTable` has them.
  const showsTokens = !hasSeveralModels(summary);
  const cost = costMeasure(summary);
  const header = [
    "arm",
    "passed",
    ...hasRules(summary) ? ["present", "recalled", "obeyed"] : [],
    "compactions",
    ...showsTokens ? ["in", "out", "cache hit"] : [],
    cost.isInDollars ? "cost" : "uncached",
    ...showsTokens ? [] : ["per solved"],
    "latency",
  ];
  const rows = arms.map((arm) => {
    const { prompt, output } = arm.usage;
    const meanTokens = (count: number | null): string => tokens(ratio(count, arm.episodes));
    return [
      arm.name,
      `${arm.passed}/${arm.episodes} ${percent(arm.pass_rate).padStart(4)}`,
      ...hasRules(summary) ? rates(arm) : [],
      decimal(arm.mean_compactions),
      ...showsTokens ? [meanTokens(prompt), meanTokens(output), percent(arm.cache_hit_rate)] : [],
      cost.inWords(cost.value(arm)),
      ...showsTokens ? [] : [dollars(arm.cost_per_solved_usd)],
      arm.mean_seconds === null ? "n/a" : `${decimal(arm.mean_seconds)} s`,
    ];
  });
  const stops = arms.flatMap(({ name, stops }) =>
    Object.entries(stops).filter(([stop]) => stop !== "done").map(([stop, count]) => `${name} ${count} × ${stop}`)
  );
  const means = `Compactions, ${showsTokens ? "tokens in and out, " : ""}cost and latency are means for one episode.`;
  const money = cost.isInDollars
    ? totalInWords(summary)
    : "This model has no known price, so uncached input tokens stand in for cost.";
  return [
    { heading: "Arms" },
    { table: [header, ...rows] },
    { text: `${means} ${money}` },
    ...methodsInWords(summary),
    ...stops.length > 0 ? [{ text: `Failed without finishing: ${stops.join(", ")}.` }] : [],
  ];
}

const METHODS: Readonly<Record<CompactionMethod, string>> = {
  summary: "with its own summary",
  encrypted_summary: "at the provider, with an encrypted summary",
  no_summary: "without a summary",
};

function methodsInWords({ arms }: Summary): Block[] {
  const sentences = arms.flatMap(({ name, compaction_methods = {} }) =>
    Object.entries(compaction_methods).map(([method, count]) =>
      `${name} compacted ${plural(count, "time")} ${METHODS[method as CompactionMethod]}.`
    )
  );
  return sentences.length > 0 ? [{ text: sentences.join(" ") }] : [];
}

function totalInWords({ spent, models, simulated }: Summary): string {
  const label = `${simulated ? "Simulated total" : "Total"}, with the calls that only measure`;
  const known = spent.by_model.filter(({ cost_usd }) => cost_usd !== null);
  const unknown = spent.by_model.filter(({ cost_usd }) => cost_usd === null).map(({ model }) => model);
  const amount = unknown.length > 0 && known.length > 0
    ? `${dollars(totalOf(known).cost_usd)}, and an unknown amount for ${unknown.join(", ")}`
    : dollars(spent.cost_usd);
  const sources = spent.cost_usd === null && known.length === 0 ? "" : ` (prices: ${priceSources(models)})`;
  return `${label}: ${spent.usage.estimated ? "about " : ""}${amount}${sources}.`;
}

function rates({ present_rate, recalled_rate, obeyed_rate }: RuleRates): string[] {
  return [present_rate, recalled_rate, obeyed_rate].map(percent);
}

export function outcomes({ arms }: Summary): Block[] {
  if (!hasRules({ arms })) return [];
  const header = [
    "arm",
    "rules",
    "kept",
    "obeyed, though gone",
    "forgot",
    "knew and broke",
    "broke before compaction",
    "not exercised",
    ...arms.some(({ outcomes }) => outcomes.unknown) ? ["unknown"] : [],
  ];
  const rows = arms.map(({ name, rules, outcomes }) =>
    [name, rules, ...Object.values(outcomes), 0].slice(0, header.length).map(String)
  );
  return [{ heading: "Rules: forgot, or knew and broke?" }, { table: [header, ...rows] }];
}

export function survival({ arms }: Summary): Block[] {
  if (arms.every(({ by_position }) => by_position.length === 0)) return [];
  const columns = ["rules", "present", "recalled", "obeyed"];
  const row = (
    arm: string,
    label: string | number,
    group: RuleRates,
  ): string[] => [arm, String(label), String(group.rules), ...rates(group)];
  const positions = arms.flatMap((arm) => arm.by_position.map((group) => row(arm.name, group.given, group)));
  const rounds = arms.flatMap((arm) => arm.by_compactions.map((group) => row(arm.name, group.compactions, group)));
  return [
    { heading: "Rules by where they were given" },
    { table: [["arm", "given in", ...columns], ...positions], labels: 2 },
    { text: "Rules in the system prompt are controls, and count in no other rate of an arm." },
    { heading: "Rules by the compactions that they went through" },
    { table: [["arm", "compactions", ...columns], ...rounds] },
  ];
}

export function warnings({ warnings, planned, finished }: Summary): Block[] {
  const unfinished = `Only ${finished} of ${planned} episodes finished, so the arms may cover different tasks.`;
  const items = [...finished < planned ? [unfinished] : [], ...warnings];
  return items.length > 0 ? [{ heading: "Warnings" }, { items }] : [];
}

export function reliability(summary: Summary): Block[] {
  const { arms } = summary;
  const ks = arms[0]!.repeats.map(({ k }) => k).filter((k) => k > 1);
  const rows = arms.map(({ name, repeats, errors, pass_rate, cost_per_solved_usd }) => [
    name,
    percent(pass_rate),
    ...repeats.filter(({ k }) => k > 1).flatMap((
      { pass_at_k, pass_all_k },
    ) => [percent(pass_at_k), percent(pass_all_k)]),
    dollars(cost_per_solved_usd),
    String(errors),
  ]);
  return [
    { heading: "Repeats" },
    {
      table: [
        ["arm", "pass rate", ...ks.flatMap((k) => [`pass@${k}`, `pass^${k}`]), "cost per solved", "errors"],
        ...rows,
      ],
    },
    { text: "pass@k is the chance that at least one of k runs passes, and pass^k that all of them do." },
    ...hasRules(summary) ? byTag(summary) : [],
  ];
}
