/** The result of `recompact` in words and tables. */
import { groupBy } from "../math/totals.ts";
import type { CaseSummary, KindSummary } from "../statistics/cases.ts";
import { METRIC_NAMES } from "../statistics/compare.ts";
import type { Summary } from "../statistics/summary.ts";
import { dollars, percent, plural, some, tokens } from "../text/format.ts";
import type { Block } from "./blocks.ts";
import { effectOf, evidenceInWords, verdict } from "./conclusion.ts";
import { modelsInWords } from "./model_sections.ts";

const LISTED = 10;

export function caseTitle({ cases, compared, models, arms, tasks, runs }: Summary): Block[] {
  const ran = cases!.has_model ? modelsInWords(arms.map(({ model }) => models[model]!)) : "no model";
  const heading = compared ? `${compared.new} against ${compared.old}` : ran;
  const design = `${plural(tasks, "conversation")} × ${plural(arms.length, "arm")} × ${plural(runs, "run")}.`;
  return [{ heading: `harnesslab recompact: ${heading}` }, { text: design }];
}

export function caseConclusion(summary: Summary): Block[] {
  const { decisions, sensitivity: { tasks, tasks_needed } } = summary;
  const items = [...requiredInWords(summary.cases!), ...decisions.map((decision) => verdict(decision, summary))];
  if (items.length === 0) return [];
  const limit = decisions.length > 0 && tasks < tasks_needed
    ? `With ${plural(tasks, "conversation")}, no difference can be significant: that takes ${tasks_needed} or more. `
    : "";
  return [{ heading: "Conclusion" }, { items }, {
    text: `${limit}A longer context always keeps more, so read each score beside its size.`,
  }];
}

function requiredInWords({ required }: CaseSummary): string[] {
  return [...groupBy(required, ({ arm }) => arm)].flatMap(([arm, own]) => {
    const instructions = [...groupBy(own, ({ task, text }) => JSON.stringify([task, text])).values()];
    const lost = instructions.flatMap((runs) => {
      const losses = runs.filter(({ kept }) => !kept);
      const often = runs.length > 1 ? ` (${losses.length} of ${runs.length} runs)` : "";
      return losses.slice(0, 1).map(({ task, text, evidence }) =>
        `${arm} loses "${text}" in ${task}${often}: ${evidence}.`
      );
    });
    if (lost.length === 0) return `${arm} keeps every instruction under must_keep (${instructions.length}).`;
    return [...lost.slice(0, LISTED), ...lost.length > LISTED ? [`${arm} loses ${lost.length - LISTED} more.`] : []];
  });
}

export function caseTables(summary: Summary): Block[] {
  const { kinds, too_long, has_model } = summary.cases!;
  const costs = summary.arms.filter(({ usage }) => usage.prompt !== 0).map((arm) =>
    `${arm.name} ${dollars(arm.cost_usd)}`
  );
  const tooLong = too_long.map(({ task, arm, cut }) => `${task}, cut ${cut} (${arm})`);
  const failures = summary.arms.flatMap(({ name, stops }) =>
    Object.entries(stops).filter(([stop]) => stop !== "done" && stop !== "overflow")
      .map(([stop, count]) => `${name} failed in ${plural(count, "episode")} (${stop}), and scores 0 there.`)
  );
  const notes = [
    "Words: your messages and instructions that are still there. Names: the files and identifiers that the next 20 tool " +
    "calls used. A bare list of names scores well, so names never decide.",
    ...has_model ? [`Cost: ${costs.join(", ") || "none"}. In all: ${dollars(summary.spent.cost_usd)}.`] : [],
    ...failures,
    ...tooLong.length > 0 ? [`Too long for the model, so left out: ${some(tooLong, LISTED)}.`] : [],
  ];
  return [...kinds.flatMap((kind) => kindTable(kind, summary)), { items: notes }];
}

/** The best first. */
function kindTable({ kind, arms, tokens_before, names_in_list, comparisons }: KindSummary, summary: Summary): Block[] {
  const hasSteps = arms.some(({ next_step_obeyed }) => next_step_obeyed !== null);
  const tested = comparisons.filter(({ metric }) => metric === summary.primary_metric);
  const rows = arms.toSorted((a, b) => (b.words_kept ?? -1) - (a.words_kept ?? -1)).map((arm) => [
    arm.name,
    String(arm.cases),
    tokens(arm.tokens_after),
    percent(arm.words_kept),
    arm.words_interval?.map((end) => percent(end)).join(" to ") ?? "n/a",
    String(arm.words_changed),
    percent(arm.names_kept),
    ...hasSteps ? [percent(arm.next_step_obeyed)] : [],
  ]);
  const header = [
    "arm",
    "cases",
    "tokens",
    "words kept",
    "95% interval",
    "changed",
    "names kept",
    ...hasSteps ? ["next step obeyed"] : [],
  ];
  const control = header.map((name, column) =>
    column === 0 ? "(a list of names)" : name === "names kept" ? percent(names_in_list) : ""
  );
  const differences = tested.map((item) =>
    `${item.arm} against ${item.baseline} ${effectOf(item)[0]} (${evidenceInWords(item)})`
  );
  const count = plural(Math.max(...arms.map(({ conversations }) => conversations)), "conversation");
  const about = `${count}, with ${tokens(tokens_before)} logged tokens before the first cut on average.`;
  const compared = differences.length > 0 && summary.cases!.kinds.length > 1
    ? ` In ${METRIC_NAMES[summary.primary_metric]}: ${differences.join("; ")}.`
    : "";
  return [
    { heading: kind === "logged" ? "Cut where the agent compacted" : "Cut where the agent did not compact" },
    { table: [header, ...rows, control] },
    { text: about + compared },
  ];
}
