/** The reader's place at each address: how far down, and what is unfolded. It lasts through a reload. */
import { all } from "./dom.ts";

export interface Place {
  readonly top: number;
  readonly unfolded: readonly number[];
}

export interface Memory {
  readonly places: Record<string, Place>;
  /** The address that closing an episode leads to. */
  overview: string;
}

export function loadMemory(): Memory {
  const key = `${location.href.split("#")[0]} ${document.title}`;
  const memory: Memory = { places: {}, overview: "#" };
  try {
    Object.assign(memory, JSON.parse(sessionStorage.getItem(key) ?? "{}"));
    addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify(memory)));
  } catch {
    // A sandboxed frame has no storage. Places then last only until a reload.
  }
  return memory;
}

export function placeIn(article: HTMLElement): Place {
  const folds = all<HTMLDetailsElement>("details", article);
  return { top: article.scrollTop, unfolded: folds.flatMap(({ open }, index) => open ? [index] : []) };
}

export function returnTo({ top, unfolded }: Place, article: HTMLElement): void {
  const wanted = new Set(unfolded);
  all<HTMLDetailsElement>("details", article).forEach((fold, index) => fold.open = wanted.has(index));
  article.scrollTop = top;
}
