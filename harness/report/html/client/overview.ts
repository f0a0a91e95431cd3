/** The page under the viewer. Each entry of the browser's history has its own filters and its own place there. */
import { addressIn } from "../address.ts";
import { drawCharts } from "./charts.ts";
import type { Collection, Entry } from "./collection.ts";
import { focusOn, one } from "./dom.ts";
import { type Filters, setUpFilters } from "./filters.ts";
import { type Memory, placeIn, returnTo } from "./places.ts";

export interface Overview<T> {
  readonly filters: Filters<T>;
  /** Shows what the current entry of the history stands for. */
  show(): Promise<void>;
  /** Saves the reader's place. */
  leave(): void;
}

export function setUpOverview<T extends Entry>(collection: Collection<T>, memory: Memory): Overview<T> {
  const root = one(".overview");
  const scroller = document.documentElement;
  const filters = setUpFilters(collection, (hash) => {
    memory.overview = hash;
    history.replaceState(history.state, "", hash);
  });
  let shownVisit: string | undefined;
  // The browser would scroll before the filters are set, when the page still has another length.
  history.scrollRestoration = "manual";

  function leave(): void {
    if (shownVisit) memory.visits[shownVisit] = { ...placeIn(root, scroller), filters: memory.overview };
    shownVisit = undefined;
  }

  async function show(): Promise<void> {
    // Not before, so that the address of an episode opens sooner.
    if (!root.querySelector(".chart svg")) drawCharts(root);
    if (!history.state) history.replaceState(String(Math.random()), "");
    const visit: string = history.state;
    const place = memory.visits[visit];
    const hash = location.hash || "#";
    const hasFilters = hash.includes("=");
    // A link to a section keeps the filters.
    if (place || hasFilters || hash === "#") memory.overview = place?.filters ?? hash;
    await filters.set(addressIn(memory.overview));
    // The reader has gone elsewhere meanwhile.
    if (history.state !== visit) return;
    shownVisit = visit;
    memory.lastVisit = visit;
    if (place) return returnTo(place, root, scroller);
    const section = hasFilters ? one("#filters").closest("section") : document.getElementById(hash.slice(1));
    section?.scrollIntoView();
    if (section) focusOn(section);
  }

  return { filters, show, leave };
}
