import { textOf, titleOf } from "./cells.js";

const GAP = "  ";

export function renderTable(columns, rows) {
  const titles = columns.map(titleOf);
  const body = rows.map((row) => columns.map((column) => textOf(row[column.key])));
  const widths = columns.map((_, at) => Math.max(...[titles, ...body].map((cells) => cells[at].length)));
  const line = (cells) => cells.map((text, at) => text.padEnd(widths[at])).join(GAP).trimEnd();
  const rule = (mark) => widths.map((width) => mark.repeat(width)).join(GAP);
  return [line(titles), rule("-"), ...body.map(line)].join("\n");
}
