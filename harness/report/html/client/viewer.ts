/** Shows one episode over the whole window. */
import { type Address, linkTo } from "../address.ts";
import type { EpisodeIndex, IndexEntry } from "../episode_index.ts";
import { disposeCharts, drawCharts } from "./charts.ts";
import { all, element, one, reveal } from "./dom.ts";
import { markFound, setUpFind, showNextFound } from "./find.ts";
import { nameOf } from "./matches.ts";
import { placeBesideBaseline } from "./pair.ts";
import { type Memory, placeIn, returnTo } from "./places.ts";
import { isStored, readEpisode } from "./store.ts";
import { fitTables } from "./tables.ts";

export interface Viewer {
  /** `among` are the episodes that Previous and Next go through. */
  show(address: Address, options: { among: readonly IndexEntry[]; search: string }): Promise<void>;
  hide(): void;
  savePlace(): void;
}

export function setUpViewer(index: EpisodeIndex, memory: Memory): Viewer {
  const dialog = one<HTMLDialogElement>("dialog");
  const article = one("article", dialog);
  const reportTitle = document.title;
  let shown: Address | undefined;
  let wanted: Address | undefined;

  function savePlace(): void {
    if (shown && dialog.open) memory.places[linkTo(shown)] = placeIn(article);
  }

  const show: Viewer["show"] = async (address, { among, search }) => {
    wanted = address;
    const entry = index.entries.find((entry) => entry.id === address.episode || nameOf(entry) === address.episode);
    const isNew = !shown || shown.episode !== address.episode || shown.view !== address.view;
    const content = isNew && await contentFor(entry, { address, index });
    // The reader has gone elsewhere meanwhile.
    if (wanted !== address) return;
    const name = entry ? nameOf(entry) : "No such episode";
    document.title = `${name} · ${reportTitle}`;
    one("#episode-name").textContent = name;
    linkNeighbours(among, { entry, view: address.view });
    if (!dialog.open) dialog.showModal();
    if (content) {
      disposeCharts(article);
      article.replaceChildren(content);
      article.scrollTop = 0;
      one<HTMLInputElement>("#find").value = search;
      prepareEpisode(article);
    }
    shown = address;
    const place = memory.places[linkTo(address)];
    const target = all("[data-place]", article).find(({ dataset }) => dataset.place === address.at);
    for (const old of all(".target", article)) old.classList.remove("target");
    if (address.at !== "top") target?.classList.add("target");
    article.focus({ preventScroll: true });
    if (place) returnTo(place, article);
    else if (target) goTo(target);
    else if (content && search) showNextFound(article, 1);
  };

  function hide(): void {
    shown = undefined;
    wanted = undefined;
    document.title = reportTitle;
    if (dialog.open) dialog.close();
  }

  setUpFind(article);
  one("#unfold").onclick = ({ target }) => {
    const button = target as HTMLElement;
    const opens = button.textContent === "Unfold all";
    for (const fold of all<HTMLDetailsElement>("details", article)) fold.open = opens;
    button.textContent = opens ? "Fold all" : "Unfold all";
  };
  return { show, hide, savePlace };
}

export async function contentFor(
  entry: IndexEntry | undefined,
  { address, index }: { address: Address; index: EpisodeIndex },
): Promise<Node> {
  if (!entry) return element("p", "absent", `This report has no episode "${address.episode}".`);
  if (!isStored(entry.id)) return absentEpisode(entry, index);
  const episode = await readEpisode(entry.id);
  const view = address.view === "pair" && episode.querySelector("template") ? "pair" : "";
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

export function linkNeighbours(
  among: readonly IndexEntry[],
  { entry, view }: { entry: IndexEntry | undefined; view: string | undefined },
): void {
  const position = among.indexOf(entry!);
  for (const [selector, distance] of [["#previous", -1], ["#next", 1]] as const) {
    const link = one(selector);
    const neighbour = position < 0 ? undefined : among[position + distance];
    link.hidden = among.length < 2;
    if (neighbour) link.setAttribute("href", linkTo({ episode: neighbour.id, view }));
    else link.removeAttribute("href");
  }
}

export function prepareEpisode(article: HTMLElement): void {
  one("#unfold").textContent = "Unfold all";
  markFound(article);
  fitTables(article);
  drawCharts(article);
  for (const pane of all(".pane", article)) {
    const mark = all("mark", pane).find((mark) => !mark.closest("details"));
    if (mark && mark.offsetTop + mark.offsetHeight > pane.clientHeight) pane.scrollTop = mark.offsetTop - 60;
  }
}

/** At a rule's message it unfolds the rule's words, and at a breach the call that made it. */
export function goTo(target: HTMLElement): void {
  const calls = all<HTMLDetailsElement>(":scope > .breach ~ [data-place] > .assistant details:has(code)", target);
  for (const call of calls) call.open = true;
  const mark = target.querySelector(":scope > .message mark");
  if (mark) reveal(mark, "center");
  else target.scrollIntoView({ block: "start" });
}
