/** A mark for each episode, by task and arm, and the filters over them. */
import { episodeId } from "../../../experiment/scheduler.ts";
import { brokenRules } from "../../../grading/failure.ts";
import { groupBy } from "../../../math/totals.ts";
import type { EpisodeRecord } from "../../../results/record.ts";
import { scoreIn } from "../../../statistics/case_scores.ts";
import { percent } from "../../../text/format.ts";
import { oneLine } from "../../blocks.ts";
import { linkTo } from "../address.ts";
import { type Embedded, EMBEDDED_MB } from "../embed.ts";
import { type Episodes, markOf, MARKS } from "../episodes.ts";
import { type Choice, filtersHtml, selectHtml } from "../layout.ts";
import { breakable, h, type Markup } from "../markup.ts";

const ABSENCES = {
  too_large: `left out, since a page holds up to ${EMBEDDED_MB} MB`,
  missing: "missing from disk",
  damaged: "damaged",
};

export function episodeGrid(episodes: Episodes, embedded: Embedded): Markup {
  const { records, plan } = episodes;
  const absences = new Map(records.map((record) => [record, embedded.absenceOf(record)]));
  const markHtml = (record: EpisodeRecord): Markup => {
    const id = episodeId(record);
    const mark = markOf(record);
    const absence = absences.get(record);
    const share = record.cases && mark === "pass" ? percent(scoreIn(record, "words_kept")) : undefined;
    const sign = share ?? MARKS[mark].sign;
    const label = `${record.task}, ${record.arm}, run ${record.run}: ${
      share ? `kept ${share} of the words` : MARKS[mark].words
    }${absence ? `. Its trace is ${ABSENCES[absence]}` : ""}`;
    return h`<a class="mark ${share ? "share" : mark}${absence && " outside"}" href="${
      linkTo({ episode: id })
    }" data-episode="${id}" tabindex="-1" aria-label="${label}">${sign}</a>`;
  };
  const rows = [...groupBy(records, ({ task }) => task)].map(([task, own]) => {
    const byArm = groupBy(own.sort((a, b) => a.run - b.run), ({ arm }) => arm);
    const cells = plan.arms.map(({ name }) => h`<td>${byArm.get(name)?.map(markHtml)}</td>`);
    return h`<tr><th scope="row">${task}</th>${cells}</tr>`;
  });
  const header = ["task", ...plan.arms.map(({ name }) => name)].map((name) =>
    h`<th scope="col">${breakable(name)}</th>`
  );
  const key = Object.entries(MARKS).map(([mark, { sign, words }]) =>
    h`<span><span class="mark ${mark}" aria-hidden="true">${sign}</span> ${words}</span> `
  );
  return h`${filters(episodes)}<p class="note key">${
    plan.cases ? "Each figure is the share of your words that the arm kept." : key
  }</p>
    <div class="scroll"><table class="grid" style="--across:${
    Math.min(plan.settings.runs, 3)
  }" aria-label="Episodes by task and arm. The arrow keys move between them">
    <thead><tr>${header}</tr></thead><tbody>${rows}</tbody></table></div>
    <p class="note">Click a mark to open its episode, or move with the arrow keys and press Enter.
    ${tracesInWords([...absences.values()])}</p>
    <div id="matches"><h3>Worst first</h3><div class="scroll"><table><thead><tr><th>episode</th><th>result</th>
    <th class="figure">steps</th><th class="figure">cost</th></tr></thead><tbody></tbody></table></div>
    <button type="button">Show more</button></div>`;
}

function tracesInWords(absences: readonly (string | undefined)[]): string {
  const counts = groupBy(absences, (absence) => absence);
  const held = `This page holds ${counts.get(undefined)?.length ?? 0} of ${absences.length} traces.`;
  const others = Object.entries(ABSENCES).flatMap(([absence, words]) => {
    const count = counts.get(absence)?.length;
    return count ? `${count} ${count === 1 ? "is" : "are"} ${words}` : [];
  });
  if (others.length === 0) return held;
  return `${held} The others have a dashed border, and their text is not searched: ${others.join("; ")}.`;
}

function filters({ records, plan }: Episodes): Markup {
  const select = (name: string, label: string, choices: readonly Choice[]): Markup | false =>
    selectHtml(name, { label, choices });
  const named = (names: readonly string[]): [string, string][] =>
    [...new Set(names.map(oneLine))].map((name) => [name, name]);
  const selects = [
    select("task", "Task", named(records.map(({ task }) => task))),
    select("tag", "Tag", named(plan.tasks.flatMap(({ tags }) => tags).sort())),
    select("arm", "Arm", named(plan.arms.map(({ name }) => name))),
    select("verdict", "Verdict", Object.entries(MARKS).map(([mark, { words }]) => [mark, words])),
    select("rule", "Broken rule", named(records.flatMap(brokenRules).map(({ id }) => id).sort())),
    select("change", "Against baseline", plan.arms.length > 1 ? named(["worse", "better"]) : []),
  ];
  return filtersHtml(selects, { noun: "episode", searched: "messages, calls, results, broken rules" });
}
