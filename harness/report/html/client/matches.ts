/** Shows the episodes that match the filters: in the grid, and in the list under it. */
import { linkTo } from "../address.ts";
import type { EpisodeIndex, IndexEntry } from "../episode_index.ts";
import { all, element, link, one } from "./dom.ts";
import { setTabStop, shownMarks } from "./keyboard.ts";
import { showRows } from "./tables.ts";

export function nameOf({ task, arm, run }: IndexEntry): string {
  return `${task}.${arm}.${run}`;
}

export function showInGrid(entries: readonly IndexEntry[]): void {
  const grid = one<HTMLTableElement>(".grid");
  const ids = new Set(entries.map(({ id }) => id));
  const usedRows = new Set<Element>();
  const usedColumns = new Set([0]);
  for (const mark of all(".mark", grid)) {
    mark.hidden = !ids.has(mark.dataset.episode!);
    if (mark.hidden) continue;
    const cell = mark.parentElement as HTMLTableCellElement;
    usedRows.add(cell.parentElement!);
    usedColumns.add(cell.cellIndex);
  }
  for (const row of grid.rows) {
    row.hidden = row.rowIndex > 0 && !usedRows.has(row);
    for (const cell of row.cells) cell.hidden = !usedColumns.has(cell.cellIndex);
  }
  grid.hidden = entries.length === 0;
  if (!grid.querySelector('[tabindex="0"]:not([hidden])')) setTabStop(grid, shownMarks(grid)[0]);
}

export function showInList(entries: readonly IndexEntry[], index: EpisodeIndex, most = 10): void {
  const rows = entries.slice(0, most).map((entry) => {
    const sign = element("b", entry.mark, index.marks[entry.mark].sign);
    return element(
      "tr",
      "",
      element("td", "label", link(linkTo({ episode: entry.id }), nameOf(entry))),
      element("td", "label words", sign, ` ${entry.reason}`),
      element("td", "figure", String(entry.steps)),
      element("td", "figure", entry.cost),
    );
  });
  showRows(rows, { total: entries.length, showMore: () => showInList(entries, index, most + 50) });
}
