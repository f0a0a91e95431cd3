/** For `compare`: each task and run that came out worse in the new experiment than in the old. */
import { episodeId } from "../../../experiment/scheduler.ts";
import type { EpisodeRecord } from "../../../results/record.ts";
import { plural } from "../../../text/format.ts";
import { brief } from "../../../text/shorten.ts";
import { lossesInWords } from "../../pair_change.ts";
import { linkTo } from "../address.ts";
import { type Episodes, markOf, MARKS, worstFirst } from "../episodes.ts";
import { type Content, foldedTable, h, type Markup } from "../markup.ts";

export function worsePairs(episodes: Episodes): Markup {
  const paired = episodes.records.filter((record) => episodes.baselineOf(record));
  const worse = worstFirst(paired.filter((record) => episodes.changeOf(record) === "worse"));
  const better = paired.filter((record) => episodes.changeOf(record) === "better");
  const count = (change: string, { length }: readonly EpisodeRecord[]): Content =>
    length > 0 ? h`<a href="${linkTo({ change })}">${length} got ${change}</a>` : `none got ${change}`;
  const rows = worse.map((record) => {
    const old = episodes.baselineOf(record)!;
    const address = linkTo({ episode: episodeId(record), view: "pair" });
    return [
      h`<a href="${address}">${record.task}.${record.arm}.${record.run}</a>`,
      resultHtml(old),
      resultHtml(record),
      brief(lossesInWords(old, record).join("; "), 300),
    ];
  });
  return h`<p class="note">Of ${plural(paired.length, "pair")}, ${count("worse", worse)} and ${count("better", better)}.
    A pair is one task and run, old and new. Single pairs differ by chance too, so the conclusion decides.</p>
    ${rows.length > 0 && foldedTable([["pair", "old", "new", "what is new"], ...rows], { noun: "pair" })}`;
}

function resultHtml(record: EpisodeRecord): Markup {
  const mark = markOf(record);
  return h`<span class="${mark}">${MARKS[mark].sign} ${MARKS[mark].words}</span>`;
}
