/** The report's own page, under any open episode: its sections, and their list. */
import { groupBy } from "../../../math/totals.ts";
import type { Summary } from "../../../statistics/summary.ts";
import { budgetSection } from "../../budget_section.ts";
import { caseConclusion, caseTables } from "../../case_sections.ts";
import { differenceSection } from "../../comparison_sections.ts";
import { comparisonTable, conclusion } from "../../conclusion.ts";
import { costSection } from "../../cost_sections.ts";
import { judgedSection } from "../../judged_section.ts";
import { modelTable } from "../../model_sections.ts";
import { armTable, outcomes, reliability, survival, techniques, title, warnings } from "../../sections.ts";
import { hasRules } from "../../technique_sections.ts";
import { chartRow } from "../chart.ts";
import type { Embedded } from "../embed.ts";
import type { Episodes } from "../episodes.ts";
import { overviewLayout, type Section, section, sectionsOf } from "../layout.ts";
import { h, type Markup } from "../markup.ts";
import { stepCharts } from "../step_charts.ts";
import { budgetCharts } from "./budget_charts.ts";
import { costChart, effectCharts, survivalCharts } from "./charts.ts";
import { episodeGrid } from "./episode_grid.ts";
import { ruleTable } from "./rule_table.ts";
import { GENERAL_TERMS, OUTCOME_TERMS, RULE_TERMS, termsHtml } from "./terms.ts";
import { worsePairs } from "./worse_pairs.ts";

export function overviewHtml(
  summary: Summary,
  { episodes, embedded, origin }: { episodes: Episodes; embedded: Embedded; origin: string },
): Markup {
  const [heading] = sectionsOf(title(summary));
  const sections = (summary.cases ? caseSections : episodeSections)(summary, { episodes, embedded });
  return overviewLayout(h`<h1>${heading!.heading}</h1><p class="note">${origin}</p>${heading!.content}`, sections);
}

function episodeSections(
  summary: Summary,
  { episodes, embedded }: { episodes: Episodes; embedded: Embedded },
): Section[] {
  return [
    ...conclusionSections(summary),
    ...pairSection(summary, episodes),
    ...sectionsOf([...differenceSection(summary), ...warnings(summary)]),
    ...sectionsOf(armTable(summary), hasRules(summary) && termsHtml(RULE_TERMS)),
    ...sectionsOf([...modelTable(summary), ...comparisonTable(summary)]),
    ...budgetSections(summary, episodes),
    ...section("Episodes", episodeGrid(episodes, embedded)),
    ...sectionsOf(outcomes(summary), [termsHtml(OUTCOME_TERMS), chartRow(survivalCharts(summary))]),
    ...section("Each rule", ruleTable(episodes)),
    ...sectionsOf(judgedSection(summary)),
    ...sectionsOf(survival(summary)),
    ...section("Context and cache, by step", stepSection(summary, episodes)),
    ...sectionsOf(techniques(summary)),
    ...costSections(summary),
    ...sectionsOf(reliability(summary)),
    ...section("Terms", termsHtml(GENERAL_TERMS)),
  ];
}

function caseSections(summary: Summary, { episodes, embedded }: { episodes: Episodes; embedded: Embedded }): Section[] {
  return [
    ...sectionsOf(caseConclusion(summary), chartRow(effectCharts(summary))),
    ...pairSection(summary, episodes),
    ...sectionsOf([...differenceSection(summary), ...warnings(summary), ...caseTables(summary)]),
    ...section("Conversations", episodeGrid(episodes, embedded)),
  ];
}

/** The choice of an arm is the first text of the conclusion, and stands out. */
function conclusionSections(summary: Summary): Section[] {
  return sectionsOf(conclusion(summary)).map(({ heading, content }) => ({
    heading,
    content: [
      h`<div class="conclusion${summary.choice && " with-choice"}">${content}</div>`,
      chartRow(effectCharts(summary)),
    ],
  }));
}

function pairSection({ compared }: Summary, episodes: Episodes): Section[] {
  return compared ? section("Pairs that got worse", worsePairs(episodes)) : [];
}

function stepSection({ arms }: Summary, { records }: Episodes): Markup | false {
  const scored = groupBy(records.filter(({ verdict }) => verdict !== "error"), ({ arm }) => arm);
  const charts = chartRow(stepCharts(arms.map(({ name }) => ({ name, records: scored.get(name) ?? [] }))));
  return charts && h`${charts}<p class="note">Means over the episodes that reached each step. The larger a ◆, the more
    of them were compacted there. A line has a gap where the provider gave no count.</p>`;
}

function budgetSections(summary: Summary, { plan }: Episodes): Section[] {
  const charts = chartRow(budgetCharts(summary, plan));
  return summary.sweeps ? sectionsOf(budgetSection(summary), charts) : section("By budget", charts);
}

function costSections(summary: Summary): Section[] {
  const chart = chartRow(costChart(summary));
  const blocks = costSection(summary);
  return blocks.length > 0 ? sectionsOf(blocks, chart) : section("Cost", chart);
}
