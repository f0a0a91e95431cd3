/** The script of an experiment's page. */
import type { Address } from "../address.ts";
import type { EpisodeIndex, IndexEntry } from "../episode_index.ts";
import { element, one } from "./dom.ts";
import { enableArrowKeys } from "./keyboard.ts";
import { nameOf, showInGrid, showInList } from "./matches.ts";
import { placeBesideBaseline } from "./pair.ts";
import { start } from "./start.ts";
import { isStored, readEpisode, textSearcher } from "./store.ts";

export function startEpisodes(): void {
  const index: EpisodeIndex = JSON.parse(one("#index").textContent!);
  const tags = new Map(index.tags);
  const hasText = textSearcher();
  if (!index.only) enableArrowKeys(one(".grid"));
  start({
    noun: "episode",
    entries: index.entries,
    only: index.only,
    nameOf,
    contentFor: async (entry, { view }) =>
      isStored(entry.id) ? await storedEpisode(entry, view) : absentEpisode(entry, index),
    filtered: (wanted) => index.entries.filter((entry) => passesFilters(entry, wanted, tags.get(entry.task) ?? [])),
    hasText: (entry, text) => indexedText(entry).includes(text) || hasText(entry.id, text),
    showMatches(entries): void {
      showInGrid(entries);
      showInList(entries, index);
    },
  });
}

/** What is searched even where the page lacks the trace. The reason names only the first cause. */
export function indexedText(entry: IndexEntry): string {
  return [nameOf(entry), entry.reason, ...entry.broken, ...entry.failed].join("\n").toLowerCase();
}

export async function storedEpisode(entry: IndexEntry, wantedView: string | undefined): Promise<Node> {
  const episode = await readEpisode(entry.id);
  const view = wantedView === "pair" && episode.querySelector("template") ? "pair" : "";
  if (view) await placeBesideBaseline(episode);
  episode.querySelector(`[data-view="${view}"]`)?.setAttribute("aria-current", "page");
  return episode;
}

export function absentEpisode(entry: IndexEntry, { marks, isComparison, only }: EpisodeIndex): HTMLElement {
  const { task, arm, run, mark, reason, missing } = entry;
  const side = isComparison ? arm.slice(-3) : "";
  const id = side ? `${task}.${arm.slice(0, -4)}.${run}` : entry.id;
  const operand = /^[\w.@-]+$/.test(id) ? id : `'${id.replaceAll("'", "'\\''")}'`;
  const cause = only ? "This page was made for another episode." : "Its trace was left out to keep this page small.";
  const command = element("pre", "", `harnesslab report ${side.toUpperCase() || "DIR"} --episode ${operand}`);
  const explanation = missing ? [missing] : [`${cause} To open it, run this with the results' folder:`, command];
  return element(
    "div",
    "episode",
    element(
      "div",
      "body",
      element("h1", "", `${task} · ${arm} · run ${run} `, element("span", `badge ${mark}`, marks[mark].words)),
      element("p", "", reason),
      element("div", "absent", ...explanation),
    ),
  );
}

export function passesFilters(entry: IndexEntry, wanted: Address, tags: readonly string[]): boolean {
  const allows = (value: string | undefined, own: readonly string[]): boolean => !value || own.includes(value);
  const verdicts = entry.mark === "broke" ? ["broke", "pass"] : [entry.mark];
  return allows(wanted.task, [entry.task]) && allows(wanted.tag, tags) && allows(wanted.arm, [entry.arm]) &&
    allows(wanted.verdict, verdicts) && allows(wanted.rule, entry.broken) &&
    allows(wanted.change, [entry.change ?? "same"]);
}
