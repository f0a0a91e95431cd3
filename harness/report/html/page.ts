/** report.html, and the page of one episode. Each is one file that needs no network. */
import { basename, resolve } from "node:path";
import { pairsAgainst } from "../../experiment/arms.ts";
import { episodeId } from "../../experiment/scheduler.ts";
import type { Results } from "../../results/read.ts";
import type { EpisodeRecord } from "../../results/record.ts";
import type { Summary } from "../../statistics/summary.ts";
import { some } from "../../text/format.ts";
import { title } from "../sections.ts";
import { htmlDocument } from "./document.ts";
import { embed } from "./embed.ts";
import { episodeHtml } from "./episode/episode.ts";
import { indexScript } from "./episode_index.ts";
import { Episodes } from "./episodes.ts";
import { viewerHtml } from "./layout.ts";
import { h, type Markup } from "./markup.ts";
import { overviewHtml } from "./overview/overview.ts";
import { packed } from "./packed.ts";
import { episodesScript } from "./script.ts";

const VIEWER = viewerHtml("episode");

/** `folder` is where the page goes, which names it. `megabytes` limits the traces in it. */
export function reportPage(
  summary: Summary,
  { results, folder, megabytes }: { results: Results; folder: string; megabytes?: number },
): string {
  const episodes = new Episodes(results, summary.compared?.pairs ?? pairsAgainst(summary.baseline, summary.arms));
  const embedded = embed(episodes, megabytes);
  const origin = originOf(results, folder);
  const { heading } = title(summary)[0] as { heading: string };
  const index = indexScript(episodes.records, { episodes, isComparison: summary.compared !== undefined });
  const body = h`${overviewHtml(summary, { episodes, embedded, origin })}${VIEWER}${index}${embedded.scripts}`;
  return page(`${origin} · ${some(summary.arms.map(({ name }) => name), 3)} · ${heading}`, body);
}

/** It holds the baseline's episode too, to show beside this one. */
export function episodePage(
  record: EpisodeRecord,
  { results, baseline = results.plan.arms[0]!.name }: { results: Results; baseline?: string | undefined },
): string {
  const episodes = new Episodes(results, pairsAgainst(baseline, results.plan.arms));
  const other = episodes.baselineOf(record);
  const beside = other && episodeHtml(other, { episodes });
  const { html } = episodeHtml(record, { episodes, baselineActions: beside?.actions });
  const id = episodeId(record);
  // A browser shows <noscript> if scripts are off. Otherwise it keeps the markup as text, for the script to read.
  const body = h`<noscript id="episode:${id}">${html}</noscript>${VIEWER}
    ${indexScript([record, ...episodes.othersOf(record)], { episodes, only: id })}
    ${beside && packed(`episode:${episodeId(other)}`, beside.html)}`;
  return page(originOf(results, results.folder), body);
}

function originOf({ plan }: Results, folder: string): string {
  return `${basename(resolve(folder))}, ${plan.created.slice(0, 16).replace("T", " ")} UTC`;
}

function page(name: string, body: Markup): string {
  return [...htmlDocument(name, { body, script: episodesScript() })].join("");
}
