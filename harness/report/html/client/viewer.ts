/** Shows one episode or conversation over the whole window. */
import { type Address, linkTo } from "../address.ts";
import { disposeCharts, drawCharts } from "./charts.ts";
import type { Collection, Entry } from "./collection.ts";
import { all, element, focusOn, one, reveal } from "./dom.ts";
import { markFound, setUpFind, showNextFound } from "./find.ts";
import { type Memory, placeIn, returnTo } from "./places.ts";
import { fitTables } from "./tables.ts";

export interface Viewer {
  /** `among` are the entries that Previous and Next go through. */
  show(address: Address, options: { among: readonly Entry[]; search: string }): Promise<void>;
  hide(): void;
  savePlace(): void;
}

export function setUpViewer<T extends Entry>(collection: Collection<T>, memory: Memory): Viewer {
  const { noun, entries, nameOf } = collection;
  const dialog = one<HTMLDialogElement>("dialog");
  const article = one("article", dialog);
  const reportTitle = document.title;
  let shown: Address | undefined;
  let wanted: Address | undefined;

  function savePlace(): void {
    if (shown && dialog.open) memory.places[linkTo(shown)] = placeIn(article);
  }

  function contentFor(entry: T | undefined, address: Address): Node | Promise<Node> {
    if (entry) return collection.contentFor(entry, address);
    return element("p", "absent", `This report has no ${noun} "${address[noun]}".`);
  }

  const show: Viewer["show"] = async (address, { among, search }) => {
    wanted = address;
    const id = address[noun];
    const entry = entries.find((entry) => entry.id === id || nameOf(entry) === id);
    const isNew = !shown || shown[noun] !== id || shown.view !== address.view;
    const content = isNew && await contentFor(entry, address);
    // The reader has gone elsewhere meanwhile.
    if (wanted !== address) return;
    const name = entry ? nameOf(entry) : `No such ${noun}`;
    document.title = `${name} · ${reportTitle}`;
    one("#episode-name").textContent = name;
    linkNeighbours(among, { entry, noun, view: address.view });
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
    // Past the outline, which can have hundreds of links.
    focusOn(target ?? article.querySelector<HTMLElement>(".body") ?? article);
    if (place) returnTo(place, article);
    else if (target) goTo(target);
    else if (content && search) showNextFound(article, 1);
    else article.scrollTop = 0;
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

export function linkNeighbours(
  among: readonly Entry[],
  { entry, noun, view }: { entry: Entry | undefined; noun: string; view: string | undefined },
): void {
  const position = among.indexOf(entry!);
  for (const [selector, distance] of [["#previous", -1], ["#next", 1]] as const) {
    const link = one(selector);
    const neighbour = position < 0 ? undefined : among[position + distance];
    link.hidden = among.length < 2;
    if (neighbour) link.setAttribute("href", linkTo({ [noun]: neighbour.id, view }));
    else link.removeAttribute("href");
  }
}

export function prepareEpisode(article: HTMLElement): void {
  one("#unfold").textContent = "Unfold all";
  markFound(article);
  fitTables(article);
  drawCharts(article);
  for (const pane of all(".pane", article)) {
    const marks = all("mark", pane).filter((mark) => !mark.closest("details:not([open])"));
    const lost = pane.closest(".rewrite")?.querySelector<HTMLElement>("mark.lost");
    const mark = marks.find(({ title }) => title === lost?.title) ?? marks[0];
    if (mark && mark.offsetTop + mark.offsetHeight > pane.clientHeight) pane.scrollTop = mark.offsetTop - 60;
  }
}

/** At a rule's message it unfolds the rule's words, at a breach the call that made it, and an agent's output whole. */
export function goTo(target: HTMLElement): void {
  const calls = all<HTMLDetailsElement>(":scope > .breach ~ [data-place] > .assistant details:has(code)", target);
  const output = all<HTMLDetailsElement>(":scope.printed > details", target);
  for (const fold of [...calls, ...output]) fold.open = true;
  const mark = target.querySelector(":scope > .message mark");
  if (mark) reveal(mark, "center");
  else reveal(target, "start");
}
