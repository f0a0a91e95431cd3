/** Which episodes a page holds, each gzipped and in base64, so that the page opens without parsing any of them. */
import { episodeId } from "../../experiment/scheduler.ts";
import type { EpisodeRecord } from "../../results/record.ts";
import { episodeHtml, type RenderedEpisode } from "./episode/episode.ts";
import { resultInPlace } from "./episode/messages.ts";
import { type Episodes, markOf, type TraceFault, worstFirst } from "./episodes.ts";
import { h, type Markup } from "./markup.ts";
import { packed } from "./packed.ts";

/** Before compression. */
export const EMBEDDED_MB = 20;
const MIN_SHARED_CHARACTERS = 2000;
/** Pairs that did not fit, after which no more traces are read. */
const MAX_MISSES = 3;

export interface Embedded {
  readonly scripts: readonly Markup[];
  /** Why the page lacks an episode's trace, if it does. */
  absenceOf(record: EpisodeRecord): TraceFault | "too_large" | undefined;
}

/** The worst episodes go first, each with the one that it is compared with: both, or neither. */
export function embed(episodes: Episodes, megabytes = EMBEDDED_MB): Embedded {
  const held = new Map<EpisodeRecord, Omit<RenderedEpisode, "html">>();
  const scripts: Markup[] = [];
  // The runs of a task read the same files, so the page holds each long result once.
  const resultIds = new Map<string, number>();
  let room = megabytes * 1e6;
  let misses = 0;
  for (const record of worstFirst(episodes.records)) {
    const wanted = pairOf(record, episodes).filter((member) => !held.has(member));
    const newIds = new Map<string, number>();
    const resultHtml = (text: string): Markup => {
      if (text.length < MIN_SHARED_CHARACTERS) return resultInPlace(text);
      if (!resultIds.has(text) && !newIds.has(text)) newIds.set(text, resultIds.size + newIds.size);
      return h`<div data-result="${resultIds.get(text) ?? newIds.get(text)}"></div>`;
    };
    const rendered = new Map<EpisodeRecord, RenderedEpisode>();
    for (const member of wanted) {
      const baseline = episodes.baselineOf(member);
      const baselineActions = baseline && (rendered.get(baseline) ?? held.get(baseline))!.actions;
      rendered.set(member, episodeHtml(member, { episodes, resultHtml, baselineActions }));
    }
    const texts = [...newIds.keys(), ...[...rendered.values()].map(({ html }) => html.text)];
    const size = texts.reduce((sum, { length }) => sum + length, 0);
    if (size > room && ++misses >= MAX_MISSES) break;
    if (size > room) continue;
    room -= size;
    for (const [member, { html, ...rest }] of rendered) {
      held.set(member, rest);
      scripts.push(packed(`episode:${episodeId(member)}`, html));
    }
    for (const [text, id] of newIds) {
      resultIds.set(text, id);
      scripts.push(packed(`result:${id}`, resultInPlace(text)));
    }
  }
  const absenceOf: Embedded["absenceOf"] = (record) => {
    if (held.has(record)) return held.get(record)!.fault;
    return episodes.hasTrace(record) ? "too_large" : "missing";
  };
  return { scripts, absenceOf };
}

/** The baseline comes first. A baseline that went wrong is paired with the arm that did best. */
function pairOf(record: EpisodeRecord, episodes: Episodes): EpisodeRecord[] {
  const baseline = episodes.baselineOf(record);
  if (baseline) return [baseline, record];
  return markOf(record) === "pass" ? [record] : [record, ...worstFirst(episodes.comparedWith(record)).slice(-1)];
}
