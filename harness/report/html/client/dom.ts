/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
/// <reference lib="dom.asynciterable" />

export function all<T extends HTMLElement = HTMLElement>(selector: string, root: ParentNode = document): T[] {
  return [...root.querySelectorAll<T>(selector)];
}

/** For an element that the page always has. */
export function one<T extends HTMLElement = HTMLElement>(selector: string, root: ParentNode = document): T {
  return root.querySelector<T>(selector)!;
}

/** Strings go in as text, never as markup. */
export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function link(href: string, ...children: (Node | string)[]): HTMLElement {
  const made = element("a", "", ...children);
  made.setAttribute("href", href);
  return made;
}

/** Tells a screen reader that `target` is changing, until all such work is done. */
export async function whileBusy<T>(target: HTMLElement, work: () => Promise<T>): Promise<T> {
  const count = (change: number): void => {
    target.dataset.jobs = String(Number(target.dataset.jobs ?? 0) + change);
    target.setAttribute("aria-busy", String(target.dataset.jobs !== "0"));
  };
  count(1);
  try {
    return await work();
  } finally {
    count(-1);
  }
}

/** Opens the folds around `target`, and scrolls to it. */
export function reveal(target: Element, block: ScrollLogicalPosition): void {
  for (let fold = target.closest("details"); fold; fold = fold.parentElement!.closest("details")) fold.open = true;
  target.scrollIntoView({ block });
}

/** The Tab key and a screen reader then go on from `target`. */
export function focusOn(target: HTMLElement): void {
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
}
