/** The grid is one stop for the Tab key, and the arrow keys move inside it: a roving tabindex. */
import { all } from "./dom.ts";

export function enableArrowKeys(grid: HTMLElement): void {
  grid.addEventListener("focusin", ({ target }) => setTabStop(grid, target as HTMLElement));
  grid.addEventListener("keydown", (event) => {
    if (event.altKey || event.metaKey) return;
    const target = markAfterKey(event, grid);
    if (!target) return;
    event.preventDefault();
    target.focus();
  });
  // A title on every mark would double the size of a large grid.
  grid.addEventListener("pointerover", ({ target }) => {
    const mark = (target as HTMLElement).closest<HTMLElement>(".mark");
    if (mark) mark.title = mark.getAttribute("aria-label")!;
  });
}

export function shownMarks(root: ParentNode): HTMLElement[] {
  return all(".mark:not([hidden])", root);
}

export function setTabStop(grid: HTMLElement, mark: HTMLElement | undefined): void {
  if (!mark?.matches(".mark")) return;
  for (const other of all('[tabindex="0"]', grid)) other.tabIndex = -1;
  mark.tabIndex = 0;
}

export function markAfterKey({ key, ctrlKey, target }: KeyboardEvent, grid: HTMLElement): HTMLElement | undefined {
  const mark = target as HTMLElement;
  const row = mark.closest("tr")!;
  const cell = mark.closest("td")!;
  const rows = all<HTMLTableRowElement>("tbody tr:not([hidden])", grid);
  const inRow = (distance: number): HTMLElement | undefined => {
    const next = rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(row) + distance))]!;
    const marks = shownMarks(next.cells[cell.cellIndex]!);
    return marks[shownMarks(cell).indexOf(mark)] ?? marks.at(-1) ?? shownMarks(next)[0];
  };
  const along = (distance: number): HTMLElement => {
    const marks = shownMarks(grid);
    return marks[marks.indexOf(mark) + distance] ?? mark;
  };
  const moves: Record<string, () => HTMLElement | undefined> = {
    ArrowLeft: () => along(-1),
    ArrowRight: () => along(1),
    ArrowUp: () => inRow(-1),
    ArrowDown: () => inRow(1),
    PageUp: () => inRow(-10),
    PageDown: () => inRow(10),
    Home: () => shownMarks(ctrlKey ? grid : row)[0],
    End: () => shownMarks(ctrlKey ? grid : row).at(-1),
  };
  return moves[key]?.();
}
