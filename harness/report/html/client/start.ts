/** Starts the page. Its address says what is shown, so links, Back and reload all work alike. */
import { type Address, addressIn, linkTo } from "../address.ts";
import { drawCharts, resizeCharts } from "./charts.ts";
import type { Collection, Entry } from "./collection.ts";
import { one, whileBusy } from "./dom.ts";
import { type Filters, setUpFilters } from "./filters.ts";
import { loadMemory } from "./places.ts";
import { fitTables } from "./tables.ts";
import { setUpViewer } from "./viewer.ts";

export function start<T extends Entry>(collection: Collection<T>): void {
  const { noun, only } = collection;
  const dialog = one<HTMLDialogElement>("dialog");
  // The viewer saves its place before the memory is stored.
  addEventListener("pagehide", () => viewer.savePlace());
  const memory = loadMemory();
  const viewer = setUpViewer(collection, memory);
  let filters: Filters<T> | undefined;
  /** The address of the link that was just clicked. */
  let followed: string | undefined = location.hash;

  const route = (): Promise<void> => whileBusy(document.body, showAddress);

  async function showAddress(): Promise<void> {
    const { hash } = location;
    const address: Address = { ...only && { [noun]: only }, ...addressIn(hash) };
    const wasFollowed = followed === hash;
    followed = undefined;
    viewer.savePlace();
    if (address[noun]) {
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
    if (wasFollowed && hash.includes("=")) one(`#${noun}s`).scrollIntoView();
  }

  function close(): void {
    if (!only) history.pushState(null, "", memory.overview);
    route();
  }

  /** A link to a place leads there, even if the reader was there before and has scrolled on. */
  function follow(event: MouseEvent): void {
    const link = (event.target as Element).closest<HTMLAnchorElement>('a[href^="#"]');
    // The browser itself scrolls to a section.
    if (!link?.hash.includes("=") || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const address = addressIn(link.hash);
    if (link.hash !== location.hash) history.pushState(null, "", link.hash);
    followed = link.hash;
    route();
    if (address.at) delete memory.places[linkTo(address)];
  }

  if (!only) {
    filters = setUpFilters(collection, (hash) => {
      memory.overview = hash;
      history.replaceState(null, "", hash);
    });
  }
  one("#close").hidden = Boolean(only);
  one("#close").onclick = close;
  // Escape. A browser may close the dialog whatever the page says, so both events are handled.
  dialog.oncancel = (event) => {
    event.preventDefault();
    close();
  };
  dialog.onclose = () => !dialog.open && (only || addressIn(location.hash)[noun]) && close();
  addEventListener("hashchange", route);
  document.addEventListener("click", follow);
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
