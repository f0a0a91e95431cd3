/** The same conversations under other settings, and what to change. */
import { formulaError, hasSettings, MIN_SAVING } from "../../analysis/advice.ts";
import { FIVE_MINUTES, ONE_HOUR } from "../../analysis/cache_lifetime.ts";
import type { LogSummary } from "../../analysis/logs.ts";
import type { Scenario } from "../../analysis/what_if.ts";
import type { WhatIf } from "../../analysis/what_if_totals.ts";
import { BACKENDS } from "../../models/backends.ts";
import type { Prices } from "../../models/prices.ts";
import { decimal, dollars, percent, signed, tokens } from "../../text/format.ts";
import type { Block } from "../blocks.ts";
import { adviceWords } from "./advice_words.ts";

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

export function whatIfSections(summary: LogSummary): Block[] {
  const { what_if: agents } = summary;
  if (agents.length === 0) return [];
  const change = (cost: number, from: number): string =>
    `${dollars(cost)} (${signed(Math.round(100 * (cost / from - 1)))}%)`;
  const row = (name: string, cell: (agent: WhatIf) => string): string[] => [name, ...agents.map(cell)];
  const fullest = agents.find(({ sets_lifetime }) => sets_lifetime) ?? agents[0]!;
  const scenarioRows = fullest.scenarios.map(({ name }) =>
    row(name, ({ scenarios, baseline_usd }) => {
      const own = scenarios.find((scenario) => scenario.name === name);
      if (!own) return "no such setting";
      return change(own.cost_usd, baseline_usd) + (own.budget ? ` [${own.compactions}]` : "");
    })
  );
  const table = [
    row("", ({ format }) => format),
    row("as logged", ({ logged_usd, compactions }) => `${dollars(logged_usd)} [${compactions}]`),
    row("by our formula", ({ modelled_usd, logged_usd }) => change(modelled_usd, logged_usd)),
    row("by our formula, with summary calls", ({ baseline_usd }) => dollars(baseline_usd)),
    ...scenarioRows,
    row("read again after a compaction", readAgainInWords),
  ];
  return [
    { heading: "What if (estimates)" },
    { table },
    {
      text: '"As logged" leaves out calls that cannot be replayed, such as those whose context the log lacks. ' +
        "Our formula replays the logged calls against a simulated cache, and its first row shows how near it comes to the logged bill. " +
        'Each other setting is compared with the row "with summary calls". In square brackets is the number of compactions. ' +
        "Each one at a budget pays for reading files again, " +
        "as much as a logged one did. The formula leaves out breaks that no pause, compaction or other model explains, and the " +
        "work that a lost instruction causes. Another model would also use other tokens.",
    },
    ...adviceSection(summary),
  ];
}

function readAgainInWords({ read_again: rate }: WhatIf): string {
  return rate ? `${decimal(rate.files)} files, ${tokens(rate.tokens)} tokens` : "unknown, so not counted";
}

function adviceSection({ what_if: agents, advice }: LogSummary): Block[] {
  const changes = advice.map(adviceWords).map(({ saving, price, setting, test }) =>
    `${saving} ${price} ${setting} ${test}`
  );
  const without = agents.filter((agent) => hasSettings(agent) && !advice.some(({ format }) => format === agent.format));
  const items = [...changes, ...without.map(whyNoAdvice)];
  return items.length > 0 ? [{ heading: "What to try" }, { items }] : [];
}

function whyNoAdvice(agent: WhatIf): string {
  const error = formulaError(agent);
  const enough = error > MIN_SAVING ? `more than the formula's error of ${percent(error)}` : percent(MIN_SAVING);
  return `${agent.format}: no budget or cache lifetime that it can be set to would save ${enough}.`;
}
