/** A summary in words and tables. */
import type { Block } from "./blocks.ts";
import { costSection } from "./cost_sections.ts";
import { decimal, dollars, percent, plural, tokens } from "./format.ts";
import { ratio } from "./numbers.ts";
import type { RuleRates } from "./rules.ts";
import type { Summary } from "./summary.ts";

export const SIMULATED = "Simulated: the mock backend tests the instrument, and says nothing about real models.";

/** What the terminal shows. */
export function overview(summary: Summary): Block[] {
  return [...title(summary), ...arms(summary), ...outcomes(summary), ...costSection(summary), ...warnings(summary)];
}

/** What report.md adds. */
export function details(summary: Summary): Block[] {
  return survival(summary);
}

function title(summary: Summary): Block[] {
  const { model, backend, tasks, arms, runs, context_window: window, simulated } = summary;
  const budgets = [...new Set(arms.flatMap((arm) => arm.context_budget ?? []))];
  const scope = [
    `${plural(tasks, "task")} × ${plural(arms.length, "arm")} × ${plural(runs, "run")}`,
    budgets.length > 0 && `a budget of ${budgets.join(" or ")} tokens`,
    window ? `a window of ${window} tokens` : "the provider's own window",
  ];
  return [
    { heading: `harnesslab: ${simulated ? "mock (simulated)" : `${model} on ${backend}`}` },
    { text: `${scope.filter(Boolean).join(", ")}. ${simulated ? SIMULATED : ""}`.trim() },
  ];
}

function arms({ arms, prices, spent, simulated }: Summary): Block[] {
  const priced = prices !== null || arms.some(({ cost_usd }) => cost_usd !== null);
  const header = [
    "arm",
    "passed",
    "present",
    "recalled",
    "obeyed",
    "compactions",
    "in",
    "out",
    "cache hit",
    priced ? "cost" : "uncached",
    "latency",
  ];
  const rows = arms.map((arm) => [
    arm.name,
    `${arm.passed}/${arm.episodes} ${percent(arm.pass_rate).padStart(4)}`,
    ...rates(arm),
    decimal(arm.mean_compactions),
    tokens(ratio(arm.usage.prompt, arm.episodes)),
    tokens(ratio(arm.usage.output, arm.episodes)),
    percent(arm.cache_hit_rate),
    priced ? dollars(ratio(arm.cost_usd, arm.episodes)) : tokens(ratio(arm.uncached_tokens, arm.episodes)),
    arm.mean_seconds === null ? "n/a" : `${decimal(arm.mean_seconds)} s`,
  ]);
  const stops = arms.flatMap(({ name, stops }) =>
    Object.entries(stops).filter(([stop]) => stop !== "done").map(([stop, count]) => `${name} ${count} × ${stop}`)
  );
  const money = priced
    ? `${simulated ? "Simulated total" : "Total"}, probes included: ${dollars(spent.cost_usd)} (prices: ${
      prices?.as_of ?? "as billed"
    }).`
    : "This model has no known price, so uncached input tokens stand in for cost.";
  return [
    { heading: "Arms" },
    { table: [header, ...rows] },
    { text: `Compactions, tokens in and out, cost and latency are means for one episode. ${money}` },
    ...stops.length > 0 ? [{ text: `Failed without finishing: ${stops.join(", ")}.` }] : [],
  ];
}

function rates({ present_rate, recalled_rate, obeyed_rate }: RuleRates): string[] {
  return [present_rate, recalled_rate, obeyed_rate].map(percent);
}

function outcomes({ arms }: Summary): Block[] {
  if (arms.every(({ rules }) => rules === 0)) return [];
  const header = [
    "arm",
    "rules",
    "kept",
    "obeyed, though gone",
    "forgot",
    "knew and broke",
    "broke before compaction",
    "not exercised",
  ];
  const rows = arms.map(({ name, rules, outcomes }) => [name, ...[rules, ...Object.values(outcomes)].map(String)]);
  return [{ heading: "Rules: forgot, or knew and broke?" }, { table: [header, ...rows] }];
}

function survival({ arms }: Summary): Block[] {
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
    { text: "Rules in the system prompt are controls, and count in no other table." },
    { heading: "Rules by the compactions that they went through" },
    { table: [["arm", "compactions", ...columns], ...rounds] },
  ];
}

function warnings({ warnings, planned, finished }: Summary): Block[] {
  const unfinished = `Only ${finished} of ${planned} episodes finished, so the arms may cover different tasks.`;
  const items = [...finished < planned ? [unfinished] : [], ...warnings];
  return items.length > 0 ? [{ heading: "Warnings" }, { items }] : [];
}
