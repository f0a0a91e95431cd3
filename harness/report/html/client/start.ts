/** Starts the page. Its address says what is shown, so links, Back and reload all work alike. */
import { addressIn, linkTo } from "../address.ts";
import type { EpisodeIndex } from "../episode_index.ts";
import { drawCharts, resizeCharts } from "./charts.ts";
import { one, whileBusy } from "./dom.ts";
import { type Filters, setUpFilters } from "./filters.ts";
import { enableArrowKeys } from "./keyboard.ts";
import { loadMemory } from "./places.ts";
import { fitTables } from "./tables.ts";
import { setUpViewer } from "./viewer.ts";

export function start(): void {
  const index: EpisodeIndex = JSON.parse(one("#index").textContent!);
  const dialog = one<HTMLDialogElement>("dialog");
  // The viewer saves its place before the memory is stored.
  addEventListener("pagehide", () => viewer.savePlace());
  const memory = loadMemory();
  const viewer = setUpViewer(index, memory);
  let filters: Filters | undefined;
  /** The address of the link that was just clicked. */
  let followed: string | undefined = location.hash;

  const route = (): Promise<void> => whileBusy(document.body, showAddress);

  async function showAddress(): Promise<void> {
    const { hash } = location;
    const address = { ...index.only && { episode: index.only }, ...addressIn(hash) };
    const wasFollowed = followed === hash;
    followed = undefined;
    viewer.savePlace();
    if (address.episode) {
      await filters?.set(addressIn(memory.overview));
      if (hash !== location.hash) return;
      return viewer.show(address, { among: filters?.matches() ?? [], search: filters?.values().search ?? "" });
    }
    viewer.hide();
    // Not before, so that the address of an episode opens sooner.
    if (!document.querySelector(".overview .chart svg")) drawCharts(one(".overview"));
    // A link to a section keeps the filters.
    const isSection = hash.length > 1 && !hash.includes("=");
    if (!isSection) memory.overview = hash || "#";
    await filters?.set(addressIn(memory.overview));
    if (wasFollowed && hash.includes("=")) one("#episodes").scrollIntoView();
  }

  function close(): void {
    if (!index.only) history.pushState(null, "", memory.overview);
    route();
  }

  /** A link to a place leads there, even if the reader was there before and has scrolled on. */
  function follow(event: MouseEvent): void {
    const link = (event.target as Element).closest<HTMLAnchorElement>('a[href^="#"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const address = addressIn(link.hash);
    if (link.hash !== location.hash) history.pushState(null, "", link.hash);
    followed = link.hash;
    route();
    if (address.at) delete memory.places[linkTo(address)];
  }

  if (!index.only) {
    filters = setUpFilters(index, (hash) => {
      memory.overview = hash;
      history.replaceState(null, "", hash);
    });
    enableArrowKeys(one(".grid"));
  }
  one("#close").hidden = Boolean(index.only);
  one("#close").onclick = close;
  // Escape. A browser may close the dialog whatever the page says, so both events are handled.
  dialog.oncancel = (event) => {
    event.preventDefault();
    close();
  };
  dialog.onclose = () => !dialog.open && (index.only || addressIn(location.hash).episode) && close();
  addEventListener("hashchange", route);
  document.addEventListener("click", (event) => {
    if (!(event.target as Element).closest(".overview > nav")) follow(event);
  });
  keepFitted();
  route();
}

export function keepFitted(): void {
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width === innerWidth) return;
    width = innerWidth;
    fitTables(document);
    resizeCharts();
  });
  // A folded table has no width to measure.
  document.addEventListener("toggle", ({ target }) => fitTables(target as HTMLElement), true);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawCharts(document));
  fitTables(document);
}
