import { all, one } from "./dom.ts";

/** Puts the first rows of `total` into the list of matches. */
export function showRows(rows: readonly Node[], { total, showMore }: { total: number; showMore(): void }): void {
  const list = one("#matches");
  one("tbody", list).replaceChildren(...rows);
  list.hidden = total === 0;
  const more = one("button", list);
  more.hidden = total <= rows.length;
  more.onclick = () => {
    showMore();
    fitTables(list);
    // The keyboard goes on from the first new row.
    all("tbody tr", list)[rows.length]!.querySelector("a")!.focus();
  };
}

/** Nothing is cut off: a table that is wider than its place is set tighter, and failing that as a card for each row. */
export function fitTables(root: ParentNode): void {
  const tables = all<HTMLTableElement>(".scroll > table", root);
  // All are measured before any is changed, which saves layouts.
  const tooWide = (): HTMLTableElement[] =>
    tables.filter(({ offsetWidth, parentElement }) => offsetWidth > parentElement!.clientWidth);
  for (const table of tables) table.classList.remove("tight", "stacked");
  for (const table of tooWide()) table.classList.add("tight");
  for (const table of tooWide()) {
    const labels = all("thead th", table).map(({ textContent }) => textContent!);
    for (const cell of all<HTMLTableCellElement>("tbody td", table)) cell.dataset.label = labels[cell.cellIndex];
    table.classList.replace("tight", "stacked");
  }
}
