import { textOf, titleOf } from "./cells.js";

const GAP = "  ";

function pad(text, width, align) {
  const spare = width - text.length;
  const before = align === "right" ? spare : align === "center" ? Math.floor(spare / 2) : 0;
  return (" ".repeat(before) + text).padEnd(width);
}

function cut(text, limit = Infinity, keep = "start") {
  if (text.length <= limit) return text;
  return keep === "end" ? "~" + text.slice(text.length - limit + 1) : text.slice(0, limit - 1) + "~";
}

function totalsOf(columns, rows) {
  return columns.map(({ key, total }, at) => {
    if (!total) return at === 0 ? "TOTAL" : "";
    const sum = rows.map((row) => row[key]).filter(Number.isFinite).reduce((a, b) => a + b, 0);
    return String(Number(sum.toFixed(3)));
  });
}

export function renderTable(columns, rows) {
  const titles = columns.map((column) => cut(titleOf(column), column.maxWidth));
  const body = rows.map((row) => columns.map((column) => cut(textOf(row[column.key]), column.maxWidth, column.keep)));
  const foot = columns.some((column) => column.total) ? [totalsOf(columns, rows)] : [];
  const widths = columns.map((_, at) => Math.max(...[titles, ...body, ...foot].map((cells) => cells[at].length)));
  const line = (cells) => cells.map((text, at) => pad(text, widths[at], columns[at].align)).join(GAP).trimEnd();
  const rule = (mark) => widths.map((width) => mark.repeat(width)).join(GAP);
  return [line(titles), rule("-"), ...body.map(line), ...foot.flatMap((cells) => [rule("="), line(cells)])].join("\n");
}
