/** report.html: one file that needs no network. */
import { gzipSync } from "node:zlib";
import echarts from "echarts/dist/echarts.common.min.js" with { type: "text" };
import { episodeId } from "../../experiment/scheduler.ts";
import { groupBy } from "../../math/totals.ts";
import type { EpisodeRecord } from "../../results/record.ts";
import type { Trajectory } from "../../trajectory/trajectory.ts";
import { differenceSection } from "../comparison_sections.ts";
import { comparisonTable, conclusion } from "../conclusion.ts";
import { costSection } from "../cost_sections.ts";
import { modelTable } from "../model_sections.ts";
import { armTable, outcomes, reliability, survival, techniques, title, warnings } from "../sections.ts";
import type { Summary } from "../summary.ts";
import { costChart, effectCharts, stepCharts, survivalCharts } from "./charts.ts";
import { client } from "./client.ts";
import { htmlDocument } from "./document.ts";
import { episodeHtml, resultInPlace } from "./episode.ts";
import { blocksToHtml, h, Markup } from "./markup.ts";

const EMBEDDED_MB = 20;
const MIN_SHARED_CHARACTERS = 2000;

export interface Episodes {
  /** One for each episode. */
  readonly records: readonly EpisodeRecord[];
  /** Gives nothing for a trace that is gone. */
  trajectory(record: EpisodeRecord): Trajectory | undefined;
}

export function reportPage(summary: Summary, episodes: Episodes): string {
  const [heading, ...scope] = title(summary);
  const name = (heading as { heading: string }).heading;
  const scored = groupBy(episodes.records.filter(({ verdict }) => verdict !== "error"), ({ arm }) => arm);
  const packed = embed(episodes);
  const embedded = packed.episode;
  const scripts = Object.entries(packed).flatMap(([kind, texts]) =>
    [...texts].map(([id, text]) => h`<script type="application/gzip" id="${kind}:${id}">${new Markup(text)}</script>`)
  );
  const verdict = conclusion(summary);
  const charts = (figures: readonly Markup[]): Markup => h`<div class="charts">${figures}</div>`;
  const absent =
    `This episode is not among the ${EMBEDDED_MB} MB of traces in this page. To open it, run this with the results' folder:\n\nharnesslab report DIR --episode `;
  return page(
    name,
    h`<h1>${name}</h1>${blocksToHtml(scope)}
    ${verdict.length > 0 && h`<section class="conclusion">${blocksToHtml(verdict)}</section>`}
    ${blocksToHtml([...differenceSection(summary), ...warnings(summary)])}${charts(effectCharts(summary))}
    ${
      blocksToHtml([...armTable(summary), ...modelTable(summary), ...comparisonTable(summary), {
        heading: "Context and cache, by step",
      }])
    }
    ${charts(stepCharts(summary.arms.map(({ name }) => ({ name, records: scored.get(name) ?? [] }))))}
    <p class="note">Means over the episodes that reached each step. The larger a ◆, the more of them were compacted there.</p>
    ${blocksToHtml(outcomes(summary))}${charts(survivalCharts(summary))}
    ${blocksToHtml([...techniques(summary), ...costSection(summary)])}${charts(costChart(summary))}
    <h2>Episodes</h2>
    <p class="note">Click one to open it. ✓ passed, ! passed but broke a rule, ✗ failed, ? error. This page holds ${embedded.size} of
    ${episodes.records.length} traces, up to ${EMBEDDED_MB} MB and failures first; the others have a dashed border.</p>
    ${grid(summary, { records: episodes.records, embedded })}
    ${blocksToHtml([...survival(summary), ...reliability(summary)])}
    <dialog data-absent="${absent}"><form method="dialog"><button>Close</button></form><article></article></dialog>
    ${scripts}`,
  );
}

export function episodePage(record: EpisodeRecord, trajectory: Trajectory): string {
  return page(episodeId(record), episodeHtml(record, trajectory));
}

const MARKS = { fail: "✗", error: "?", broke: "!", pass: "✓" };

function markOf({ verdict, constraints }: EpisodeRecord): keyof typeof MARKS {
  return verdict === "pass" && constraints.some(({ behaviour }) => behaviour === "violated") ? "broke" : verdict;
}

/** Markup by its id, gzipped and in base64, so that the page opens without parsing any of it. */
function embed(episodes: Episodes): Record<"episode" | "result", Map<string, string>> {
  const rank = (record: EpisodeRecord): number => Object.keys(MARKS).indexOf(markOf(record));
  const packed = (text: string): string => gzipSync(text, { level: 1 }).toString("base64");
  const embedded = { episode: new Map<string, string>(), result: new Map<string, string>() };
  // The runs of a task read the same files, so the page holds each long result once.
  const resultIds = new Map<string, number>();
  let room = EMBEDDED_MB * 1e6;
  let misses = 0;
  for (const record of episodes.records.toSorted((a, b) => rank(a) - rank(b) || a.run - b.run)) {
    const trajectory = episodes.trajectory(record);
    if (!trajectory) continue;
    const newIds = new Map<string, number>();
    const { text } = episodeHtml(record, trajectory, (result) => {
      if (result.length < MIN_SHARED_CHARACTERS) return resultInPlace(result);
      if (!resultIds.has(result) && !newIds.has(result)) newIds.set(result, resultIds.size + newIds.size);
      return h`<div data-result="${resultIds.get(result) ?? newIds.get(result)}"></div>`;
    });
    const size = [...newIds.keys()].reduce((sum, { length }) => sum + length, text.length);
    if (size > room && ++misses >= 3) break;
    if (size > room) continue;
    room -= size;
    embedded.episode.set(episodeId(record), packed(text));
    for (const [result, id] of newIds) {
      resultIds.set(result, id);
      embedded.result.set(String(id), packed(resultInPlace(result).text));
    }
  }
  return embedded;
}

function grid(
  { arms }: Summary,
  { records, embedded }: { records: readonly EpisodeRecord[]; embedded: ReadonlyMap<string, unknown> },
): Markup {
  const button = (record: EpisodeRecord): Markup => {
    const id = episodeId(record);
    const mark = markOf(record);
    const label = `${record.task}, ${record.arm}, run ${record.run}: ${record.verdict}${
      mark === "broke" ? ", but broke a rule" : ""
    }`;
    return h`<button class="${mark}${!embedded.has(id) && " outside"}" data-episode="${id}" title="${label}">${
      MARKS[mark]
    }</button>`;
  };
  const rows = [...groupBy(records, ({ task }) => task)].map(([task, own]) =>
    h`<tr><td>${task}</td>${
      arms.map(({ name }) =>
        h`<td>${own.filter(({ arm }) => arm === name).sort((a, b) => a.run - b.run).map(button)}</td>`
      )
    }</tr>`
  );
  return h`<div class="scroll"><table class="grid"><thead><tr><th>task</th>${
    arms.map(({ name }) => h`<th>${name}</th>`)
  }</tr></thead><tbody>${rows}</tbody></table></div>`;
}

function page(name: string, body: Markup): string {
  return htmlDocument(name, { body, script: `${echarts.replaceAll("\r\n", "\n")}\n;(${client})();` });
}
