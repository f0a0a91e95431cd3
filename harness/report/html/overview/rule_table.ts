/** Each rule of each task, under each arm. */
import { brokenRules } from "../../../grading/failure.ts";
import { groupBy } from "../../../math/totals.ts";
import type { ConstraintResult } from "../../../rules/probes.ts";
import { ratesOf } from "../../../rules/rates.ts";
import { percent } from "../../../text/format.ts";
import { oneLine } from "../../blocks.ts";
import { linkTo } from "../address.ts";
import type { Episodes } from "../episodes.ts";
import { foldedTable, h, type Markup } from "../markup.ts";

type Outcome = ConstraintResult & { readonly task: string; readonly arm: string };

export function ruleTable(episodes: Episodes): Markup | false {
  const outcomes = episodes.records.filter(({ verdict }) => verdict !== "error")
    .flatMap(({ task, arm, constraints }) => constraints.map((result) => ({ ...result, task, arm })));
  if (outcomes.length === 0) return false;
  const arms = episodes.plan.arms.map(({ name }) => name);
  const breaches = (constraints: readonly Outcome[]): number => brokenRules({ constraints }).length;
  const rules = [...groupBy(outcomes, ({ task, id }) => JSON.stringify([task, id])).values()]
    .sort((a, b) => breaches(b) - breaches(a));
  const rows = rules.map((own) => {
    const { task, id, given, critical } = own[0]!;
    const text = episodes.ruleText(task, id)?.rule;
    const about = h`<b>${id}</b> <small>${task}, given in: ${given}${critical && ", critical"}</small>`;
    return [
      h`<div class="rule-name">${about}${text && h`<q>${text}</q>`}</div>`,
      ...arms.map((name) => cell(own.filter(({ arm }) => arm === name))),
    ];
  });
  return h`<p class="note">The most broken rules come first. Each count is of episodes, without those that ended in an error.</p>
    ${foldedTable([["rule", ...arms], ...rows], { noun: "rule" })}`;
}

function cell(constraints: readonly Outcome[]): Markup {
  if (constraints.length === 0) return h`n/a`;
  const { task, arm, id } = constraints[0]!;
  const { present_rate, recalled_rate } = ratesOf(constraints);
  const obeyed = constraints.filter(({ behaviour }) => behaviour === "obeyed").length;
  const broken = brokenRules({ constraints }).length;
  const address = linkTo({ task: oneLine(task), arm: oneLine(arm), rule: oneLine(id) });
  const link = broken > 0 && h`, <a class="fail" href="${address}">${broken} broken</a>`;
  const unknown = constraints.filter(({ behaviour }) => behaviour === "unknown").length;
  return h`<span class="counts">${obeyed}/${constraints.length} obeyed${link}${
    unknown > 0 && `, ${unknown} unknown`
  }</span>
    <small class="counts">${percent(present_rate)} present, ${percent(recalled_rate)} recalled</small>`;
}
