/** Starts the page. Its address says what is shown, so links, Back and reload all work alike. */
import { type Address, addressIn, linkTo } from "../address.ts";
import { drawCharts, drawChartsForPrint, resizeCharts } from "./charts.ts";
import type { Collection, Entry } from "./collection.ts";
import { one, whileBusy } from "./dom.ts";
import { setUpOverview } from "./overview.ts";
import { loadMemory } from "./places.ts";
import { fitTables } from "./tables.ts";
import { setUpViewer } from "./viewer.ts";

export function start<T extends Entry>(collection: Collection<T>): void {
  const { noun, only } = collection;
  const dialog = one<HTMLDialogElement>("dialog");
  // The places are saved before the memory is stored.
  addEventListener("pagehide", savePlaces);
  const memory = loadMemory();
  const viewer = setUpViewer(collection, memory);
  const overview = only ? undefined : setUpOverview(collection, memory);

  const route = (): Promise<void> => whileBusy(document.body, showAddress);

  function savePlaces(): void {
    viewer.savePlace();
    overview?.leave();
  }

  async function showAddress(): Promise<void> {
    const { hash } = location;
    const address: Address = { ...only && { [noun]: only }, ...addressIn(hash) };
    savePlaces();
    if (!address[noun]) {
      viewer.hide();
      return overview?.show();
    }
    const filters = overview?.filters;
    await filters?.set(addressIn(memory.overview));
    if (hash !== location.hash) return;
    return viewer.show(address, { among: filters?.matches() ?? [], search: filters?.values().search ?? "" });
  }

  function close(): void {
    if (!only) history.pushState(memory.lastVisit, "", memory.overview);
    route();
  }

  /** A link to a place leads there, even if the reader was there before and has scrolled on. */
  function follow(event: MouseEvent): void {
    const link = (event.target as Element).closest<HTMLAnchorElement>('a[href^="#"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const address = addressIn(link.hash);
    if (link.hash === location.hash) history.replaceState(null, "");
    else history.pushState(null, "", link.hash);
    route();
    if (address.at) delete memory.places[linkTo(address)];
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
  // The browser has kept the page, and the reader has come back to it.
  addEventListener("pageshow", ({ persisted }) => persisted && route());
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
  matchMedia("print").addEventListener("change", () => fitTables(document));
  addEventListener("beforeprint", drawChartsForPrint);
  addEventListener("afterprint", () => drawCharts(document));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawCharts(document));
  fitTables(document);
}
