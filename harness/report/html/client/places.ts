/** The reader's place at each address: how far down, what is unfolded, and which link has the focus. It lasts through a reload. */
import { all } from "./dom.ts";

export interface Place {
  readonly top: number;
  readonly unfolded: readonly number[];
  /** `nth` counts the links with that `href`, and `y` is its distance from the top of the window. */
  readonly link?: { readonly href: string; readonly nth: number; readonly y: number } | undefined;
}

export interface Memory {
  /** In the viewer, by address. */
  readonly places: Record<string, Place>;
  /** In the overview, by the state of an entry of the browser's history. `filters` is their address. */
  readonly visits: Record<string, Place & { readonly filters: string }>;
  /** The address and the visit that closing an episode leads to. */
  overview: string;
  lastVisit: string | null;
}

export function loadMemory(): Memory {
  const key = `${location.href.split("#")[0]} ${document.title}`;
  const memory: Memory = { places: {}, visits: {}, overview: "#", lastVisit: null };
  try {
    Object.assign(memory, JSON.parse(sessionStorage.getItem(key) ?? "{}"));
    addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify(memory)));
  } catch {
    // A sandboxed frame has no storage. Places then last only until a reload.
  }
  return memory;
}

export function placeIn(root: HTMLElement, scroller: Element = root): Place {
  const unfolded = all<HTMLDetailsElement>("details", root).flatMap(({ open }, index) => open ? [index] : []);
  const focused = root.querySelector<HTMLElement>("a[href]:focus");
  if (!focused) return { top: scroller.scrollTop, unfolded };
  const href = focused.getAttribute("href")!;
  const link = { href, nth: linksTo(href, root).indexOf(focused), y: focused.getBoundingClientRect().top };
  return { top: scroller.scrollTop, unfolded, link };
}

export function returnTo({ top, unfolded, link }: Place, root: HTMLElement, scroller: Element = root): void {
  const wanted = new Set(unfolded);
  all<HTMLDetailsElement>("details", root).forEach((fold, index) => fold.open = wanted.has(index));
  scroller.scrollTop = top;
  const focused = link && linksTo(link.href, root)[link.nth];
  if (!focused?.checkVisibility()) return;
  focused.focus({ preventScroll: true });
  // A list above it may have another length now.
  scroller.scrollTop += focused.getBoundingClientRect().top - link!.y;
}

export function linksTo(href: string, root: HTMLElement): HTMLElement[] {
  return all("a", root).filter((link) => link.getAttribute("href") === href);
}
