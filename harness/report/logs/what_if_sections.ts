/** The same conversations under other settings, and what to change. */
import { FIVE_MINUTES, ONE_HOUR } from "../../analysis/cache_lifetime.ts";
import type { WhatIf } from "../../analysis/log_findings.ts";
import type { LogSummary } from "../../analysis/logs.ts";
import type { Scenario } from "../../analysis/what_if.ts";
import { BACKENDS } from "../../models/backends.ts";
import type { Prices } from "../../models/prices.ts";
import { BUDGET_SETTINGS, describeBudgetSettings } from "../../runners/external/budgets.ts";
import { FULL_BUDGET } from "../../task/composed/names.ts";
import { dollars, percent, signed, tokens } from "../../text/format.ts";
import type { Block } from "../blocks.ts";

/** A smaller saving, or one within the model's own error, is not worth a change. */
const MIN_SAVING = 0.05;

const LIFETIME_SETTINGS: Readonly<Record<string, Readonly<Record<number, string>>>> = {
  "claude-code": { [FIVE_MINUTES]: "FORCE_PROMPT_CACHING_5M=1", [ONE_HOUR]: "ENABLE_PROMPT_CACHING_1H=1" },
  pi: { [FIVE_MINUTES]: "PI_CACHE_RETENTION=short", [ONE_HOUR]: "PI_CACHE_RETENTION=long" },
};

export function scenariosFor(
  { budgets, prices }: { budgets: readonly number[]; prices: Prices | undefined },
): Record<string, Scenario> {
  const deepSeek = BACKENDS.deepseek!;
  return {
    ...Object.fromEntries(budgets.map((budget) => [`compact at ${tokens(budget)}`, { budget }])),
    "5-minute cache": { lifetime: FIVE_MINUTES },
    "1-hour cache": { lifetime: ONE_HOUR },
    [`prices of ${deepSeek.model}`]: { prices: deepSeek.prices![deepSeek.model!]!, model: deepSeek.model! },
    ...prices && { "your --prices": { prices } },
  };
}

export function whatIfSections({ what_if: agents }: LogSummary): Block[] {
  if (agents.length === 0) return [];
  const change = (cost: number, from: number): string =>
    `${dollars(cost)} (${signed(Math.round(100 * (cost / from - 1)))}%)`;
  const row = (name: string, cell: (agent: WhatIf) => string): string[] => [name, ...agents.map(cell)];
  const fullest = agents.find(({ sets_lifetime }) => sets_lifetime) ?? agents[0]!;
  const scenarioRows = fullest.scenarios.map(({ name }) =>
    row(name, ({ scenarios, baseline_usd }) => {
      const own = scenarios.find((scenario) => scenario.name === name);
      return own ? change(own.cost_usd, baseline_usd) : "no such setting";
    })
  );
  const table = [
    row("", ({ format }) => format),
    row("as logged", ({ logged_usd }) => dollars(logged_usd)),
    row("by our formula", ({ modelled_usd, logged_usd }) => change(modelled_usd, logged_usd)),
    row("by our formula, with summary calls", ({ baseline_usd }) => dollars(baseline_usd)),
    ...scenarioRows,
  ];
  const advice = agents.filter(({ format }) => format in BUDGET_SETTINGS).flatMap(adviceFor);
  return [
    { heading: "What if (estimates)" },
    { table },
    {
      text:
        "Our formula replays the logged calls against a simulated cache, and its first row shows how near it comes to the logged bill. " +
        'Each other setting is compared with the row "with summary calls". The formula leaves out breaks with no known cause, and ' +
        "what a compaction does to the work: files that are read again, and instructions that are lost. Another model would also use " +
        "other tokens.",
    },
    ...advice.length > 0 ? [{ heading: "What to try" }, { items: advice }] : [],
  ];
}

function adviceFor({ format, logged_usd, modelled_usd, baseline_usd, scenarios }: WhatIf): string[] {
  const lifetimes = LIFETIME_SETTINGS[format] ?? {};
  const error = Math.abs(modelled_usd / logged_usd - 1);
  const savingOf = ({ cost_usd }: { cost_usd: number }): number => 1 - cost_usd / baseline_usd;
  const least = Math.max(MIN_SAVING, error);
  const worthwhile = scenarios.filter((item) => savingOf(item) >= least).sort((a, b) => a.cost_usd - b.cost_usd);
  const byBudget = worthwhile.find(({ budget }) => budget);
  const byLifetime = worthwhile.find(({ lifetime }) => lifetime && lifetimes[lifetime]);
  const saves = (item: { cost_usd: number }): string => `may save about ${percent(savingOf(item))}`;
  const advice = [
    byLifetime &&
    `${format}: setting ${lifetimes[byLifetime.lifetime!]} ${
      saves(byLifetime)
    }. It changes nothing that the model sees. To test it, run analyze again after a week.`,
    byBudget && [
      `${format}: compacting at ${byBudget.budget} tokens ${saves(byBudget)}, with more compactions.`,
      describeBudgetSettings(format, byBudget.budget!),
      testAdvice(format, byBudget.budget!),
    ].join(" "),
  ].filter((text) => typeof text === "string");
  if (advice.length > 0) return advice;
  const enough = error > MIN_SAVING ? `more than the formula's error of ${percent(error)}` : percent(MIN_SAVING);
  return [`${format}: no budget or cache lifetime that it can be set to would save ${enough}.`];
}

function testAdvice(format: string, budget: number): string {
  // Above that budget, the built-in tasks are too short to be compacted twice.
  const tasks = budget <= FULL_BUDGET ? "long" : "YOUR_LONG_TASKS";
  const size = `--tasks ${tasks} --context-budget ${2 * budget},${budget} --runs 1`;
  return `To test what the compactions lose, run this with your provider as NAME: harnesslab experiment --strategies ${format} ${size} --backend NAME --network setup --dry-run`;
}
